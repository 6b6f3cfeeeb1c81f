"""Randomness that repeats: the global generator, and the system's source behind `uuid` and `secrets`."""

from __future__ import annotations

import ctypes
import os
import random
from typing import Any

from .journal import journal
from .patches import Patches

# The first bytes of the global generator: where it stands, and the start of its state. `getstate` would copy all
# 625 words after every call under test.
_POSITION = (ctypes.c_char * 32).from_address(id(vars(random)["_inst"]) + object.__basicsize__)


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
        self._state = _POSITION.raw
        self._untouched = seed == 0

    def reset(self) -> None:
        if not self._untouched or _POSITION.raw != self._state:
            self.seed(0)

    def change(self) -> str | None:
        """Where the global generator stands, if it has moved."""
        if _POSITION.raw == self._state:
            return None
        journal.asked.add("random")
        state = random.getstate()
        upcoming = random.random()
        random.setstate(state)
        self._state, self._untouched = _POSITION.raw, False
        return f"next draw {upcoming}"

    def _urandom(self, size: int) -> bytes:
        journal.asked.add("random")
        self._untouched = False
        return self._system.randbytes(size)


chance = Chance()
