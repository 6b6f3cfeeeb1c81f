"""Prices that change with the season, in cents."""

POSTAGE = {"DE": 490, "AT": 690, "CH": 1290}
FREE_POSTAGE_FROM = 5000
HEAVY_GRAMS = 2000
HEAVY_SURCHARGE = 350
COUPONS = {"WELCOME": 10, "STAFF": 30}
