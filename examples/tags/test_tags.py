import unittest

from tags import unique


class UniqueTest(unittest.TestCase):
    def test_drops_repeats(self):
        self.assertEqual(unique(["a", "b", "a"]), ["a", "b"])
