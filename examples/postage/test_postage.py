import unittest

from postage import label, postage


class PostageTest(unittest.TestCase):
    def test_label(self):
        self.assertEqual(label(" jade gate "), "Jade Gate")

    def test_light_parcel(self):
        self.assertEqual(postage(2000), 490)

    def test_heavy_parcel(self):
        self.assertEqual(postage(2001), 840)
