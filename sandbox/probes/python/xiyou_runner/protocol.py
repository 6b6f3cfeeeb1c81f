"""What the judge asks for, and the journal in which a run answers."""

from __future__ import annotations

import json
import os
import time
from typing import TypedDict


class TestModule(TypedDict):
    file: str
    name: str
    importRoot: str


class Request(TypedDict):
    id: int
    root: str
    """The copy of the project, and the working directory."""
    snapshot: str
    """The original, to which folders of the copy may be links."""
    testRoot: str
    """Test ids start from here."""
    home: str
    importRoots: list[str]
    modules: list[TestModule]
    arguments: list[str]
    isolated: bool
    skip: list[str]
    only: list[str]
    """If it names any tests, without their files and classes, no others run."""
    trace: list[str]
    patience: float
    limit: float


class Journal:
    """One JSON line for each event, in a nameless file that nothing a test prints can reach."""

    def __init__(self, descriptor: int) -> None:
        # Bound now, since tests patch these.
        self._write, self._encode, self._clock, self._getpid = (
            os.write,
            json.JSONEncoder().encode,
            time.monotonic,
            os.getpid,
        )
        self._descriptor = descriptor
        self._owner = os.getpid()
        self._last = time.monotonic()

    def record(self, event: str, **details: object) -> None:
        """A test that forks leaves two copies of the runner, and only the first may speak for it."""
        if self._getpid() == self._owner:
            now = self._clock()
            self.record_from_any_process(event, seconds=now - self._last, **details)
            self._last = now

    def record_from_any_process(self, event: str, **details: object) -> None:
        self._write(self._descriptor, self._encode({"event": event, **details}).encode() + b"\n")
