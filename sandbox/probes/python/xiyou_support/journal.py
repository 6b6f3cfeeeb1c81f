"""What the code did to its collaborators, in order, and what it asked of its surroundings."""

from __future__ import annotations

MOST_ENTRIES = 300


class Journal:
    def __init__(self) -> None:
        self.calls: list[str] = []
        self.logs: list[str] = []
        self.warnings: list[str] = []
        # Such as "clock" or "env:HOME". Not behaviour, but a hint at what is worth varying.
        self.asked: set[str] = set()

    def record(self, call: str) -> None:
        if len(self.calls) < MOST_ENTRIES:
            self.calls.append(call)


journal = Journal()
