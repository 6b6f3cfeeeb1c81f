import unittest

from shop import orders


class OrdersTest(unittest.TestCase):
    def test_parses_a_line(self):
        self.assertEqual(orders.parse_line("a-100;2;1250"), {"sku": "A-100", "quantity": 2, "price": 1250})

    def test_large_german_orders_ship_free(self):
        self.assertEqual(orders.postage("DE", 5000, 300), 0)

    def test_coupons_ignore_case(self):
        self.assertEqual(orders.discount(2000, "welcome"), 200)
