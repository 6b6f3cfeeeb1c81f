def unique(tags: list[str]) -> list[str]:
    """Each tag once, in the order of its first use."""
    found: list[str] = []
    for tag in tags:
        if tag not in found:
            found.append(tag)
    return found
