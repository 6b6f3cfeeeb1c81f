"""Parsing, checking and pricing of orders. Amounts are in cents."""

from . import rates


class OrderError(ValueError):
    pass


def parse_line(line):
    """Parse "SKU;quantity;price", such as "A-100;2;1250". A blank line gives None."""
    if line.strip():
        parts = line.split(";")
        if len(parts) == 3:
            sku = parts[0].strip().upper()
            quantity = int(parts[1])
            if quantity > 0:
                return {"sku": sku, "quantity": quantity, "price": int(parts[2])}
            else:
                raise OrderError("quantity must be positive: " + sku)
        else:
            raise OrderError("expected 3 fields, got %d" % len(parts))
    else:
        return None


def skus_in_bulk(items, minimum=10):
    found = []
    for item in items:
        if item["quantity"] >= minimum:
            found.append(item["sku"])
    return found


def has_free_item(items):
    for item in items:
        if item["price"] == 0:
            return True
    return False


def subtotal(items):
    total = 0
    for item in items:
        total += item["quantity"] * item["price"]
    return total


def discount(amount, coupon=None):
    if coupon:
        # The old checkout page sends coupons in lower case.
        if coupon.upper() in rates.COUPONS:
            return amount * rates.COUPONS[coupon.upper()] // 100
    return 0


def postage(country, amount, grams):
    if country in rates.POSTAGE:
        cost = rates.POSTAGE[country]
        if country == "DE":
            if amount >= rates.FREE_POSTAGE_FROM:
                cost = 0
        # The carrier charges this even when the postage is on us.
        if grams > rates.HEAVY_GRAMS:
            cost += rates.HEAVY_SURCHARGE
        return cost
    else:
        raise OrderError("we do not ship to %s" % country)


def status_label(paid, shipped, cancelled):
    if cancelled:
        return "cancelled"
    else:
        if shipped:
            return "shipped"
        else:
            if paid:
                return "ready to ship"
            else:
                return "awaiting payment"
