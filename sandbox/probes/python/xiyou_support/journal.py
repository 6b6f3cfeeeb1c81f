"""What the code did to its collaborators, in order, and what it asked of its surroundings."""

from __future__ import annotations

import zlib

from .describe import tidy

MOST_ENTRIES = 300


class Journal:
    def __init__(self) -> None:
        self.calls: list[str] = []
        self.logs: list[str] = []
        self.warnings: list[str] = []
        # Such as "clock" or "env:HOME". Not behaviour, but a hint at what is worth varying.
        self.asked: set[str] = set()

    def record(self, call: str) -> None:
        add_entry(self.calls, call)


def add_entry(entries: list[str], entry: str) -> None:
    """Of a flood, all but the start is kept only as a checksum."""
    if len(entries) > MOST_ENTRIES:
        rest = tidy(entries.pop() + entry).encode("utf-8", "backslashreplace")
        entry = f"<more, checksum {zlib.crc32(rest):08x}>"
    entries.append(entry)


journal = Journal()
