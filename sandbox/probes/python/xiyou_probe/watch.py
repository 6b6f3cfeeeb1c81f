"""Keeps an eye on a scenario's variables: what changes in them, and what they share."""

from __future__ import annotations

from types import FunctionType
from typing import Any

from xiyou_support.describe import ATOMS, attributes, describe, identity, is_mutable, is_own, mutable_parts, overlap

_WHOLE = (list, dict, set, tuple, FunctionType)


class Watch:
    def __init__(self) -> None:
        self._values: dict[str, Any] = {}
        self._mutables: dict[str, list[int]] = {}
        # An object is watched one attribute at a time, so that a change names just that one.
        self._parts: dict[str, dict[str, str]] = {}
        # The module's own objects, by identity.
        self.own: dict[int, object] = {}

    @property
    def texts(self) -> dict[str, str]:
        """By source."""
        return {name + path: text for name, parts in self._parts.items() for path, text in parts.items()}

    def add(self, name: str, value: object) -> str:
        """Returns its description."""
        if type(value) in ATOMS:
            return describe(value)
        self._values[name] = value
        if is_own(type(value)):
            self.own[identity(value)] = value
        self._look(name, value)
        return self._parts[name].get("") or describe(value)

    def changes(self) -> dict[str, str]:
        found: dict[str, str] = {}
        # An object that has several names is described once.
        first_names: dict[int, str] = {}
        for name, value in self._values.items():
            before = self._parts[name]
            first = first_names.setdefault(identity(value), name)
            if first == name:
                self._look(name, value)
            else:
                self._mutables[name], self._parts[name] = self._mutables[first], self._parts[first]
            now = self._parts[name]
            if now != before:
                changed = (path for path in {**before, **now} if before.get(path) != now.get(path))
                found.update({f"after {name}{path}": now.get(path, "missing") for path in changed})
        return found

    def sharing(self, name: str) -> dict[str, str]:
        found: dict[str, str] = {}
        own = set(self._mutables.get(name, ()))
        # Several names often stand for one object.
        walked: dict[int, list[tuple[str, Any]]] = {}

        def parts_of(value: object) -> list[tuple[str, Any]]:
            if identity(value) not in walked:
                walked[identity(value)] = mutable_parts(value)
            return walked[identity(value)]

        for other, mutables in self._mutables.items():
            if len(own) < len(mutables) if other == name else not own.isdisjoint(mutables):
                paths = overlap(parts_of(self._values[name]), None if other == name else parts_of(self._values[other]))
                if paths:
                    found[f"shares {other}"] = repr(paths)
        return found

    def _look(self, name: str, value: object) -> None:
        mutables = self._mutables[name] = []
        shown = None if isinstance(value, _WHOLE) or not is_mutable(value) else attributes(value)
        if shown:
            mutables.append(identity(value))
            self._parts[name] = {f".{attribute}": describe(held, mutables) for attribute, held in shown}
        else:
            self._parts[name] = {"": describe(value, mutables)}
