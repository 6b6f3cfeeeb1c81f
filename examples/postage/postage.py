def postage(grams: int) -> int:
    """The price of sending a parcel, in cents."""
    return 0


def label(name: str) -> str:
    return name.strip().title()
