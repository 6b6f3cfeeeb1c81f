"""Randomness that repeats: the global generator, and the system's source behind `uuid` and `secrets`."""

from __future__ import annotations

import os
import random
from typing import Any

from .journal import journal
from .patches import Patches


class Chance:
    def __init__(self) -> None:
        self._system = random.Random(0)
        self._state: Any = None
        self._untouched = False

    def install(self, patches: Patches) -> None:
        state = random.getstate()
        patches.later(lambda: random.setstate(state))
        patches.set(os, "urandom", self._urandom)
        patches.set(random, "_urandom", self._urandom)
        self.seed(0)

    def seed(self, seed: int) -> None:
        random.seed(seed)
        self._system.seed(f"system {seed}")
        self._state = random.getstate()
        self._untouched = seed == 0

    def reset(self) -> None:
        self.change()
        if not self._untouched:
            self.seed(0)

    def change(self) -> str | None:
        """Where the global generator stands, if it has moved."""
        state = random.getstate()
        if state == self._state:
            return None
        self._state, self._untouched = state, False
        journal.asked.add("random")
        upcoming = random.random()
        random.setstate(state)
        return f"next draw {upcoming}"

    def _urandom(self, size: int) -> bytes:
        journal.asked.add("random")
        self._untouched = False
        return self._system.randbytes(size)


chance = Chance()
