"""Attributes replaced for a while, and put back."""

from __future__ import annotations

import ctypes
import gc
from typing import Any, Callable


class Patches:
    def __init__(self) -> None:
        self._undo: list[Callable[[], object]] = []

    def set(self, owner: object, name: str, value: object) -> None:
        previous = getattr(owner, name)
        setattr(owner, name, value)
        self.later(lambda: setattr(owner, name, previous))

    def set_on_builtin(self, kind: type, name: str, value: object) -> None:
        """A subclass would not do: `isinstance`, `repr` and pickling would all give it away."""
        members: dict[str, Any] = gc.get_referents(kind.__dict__)[0]

        def put(member: object) -> None:
            members[name] = member
            ctypes.pythonapi.PyType_Modified(ctypes.py_object(kind))

        previous = members[name]
        put(value)
        self.later(lambda: put(previous))

    def later(self, undo: Callable[[], object]) -> None:
        self._undo.append(undo)

    def undo(self) -> None:
        while self._undo:
            self._undo.pop()()
