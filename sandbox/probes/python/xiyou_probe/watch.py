"""Keeps an eye on a scenario's variables: what changes in them, and what they share."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from xiyou_support.describe import ATOMS, attributes, describe, identity, is_mutable, mutable_parts, overlap

_CONTAINERS = (list, dict, set, tuple)


class Watch:
    def __init__(self) -> None:
        self._values: dict[str, Any] = {}
        self._mutables: dict[str, list[int]] = {}
        # An object is watched one attribute at a time, so that a change names just that one.
        self._parts: dict[str, dict[str, str]] = {}
        # By source.
        self.texts: dict[str, str] = {}

    @property
    def values(self) -> Iterator[Any]:
        return iter(self._values.values())

    def add(self, name: str, value: object) -> str:
        """Returns its description."""
        if type(value) in ATOMS:
            return describe(value)
        self._values[name] = value
        self._look(name, value)
        self._note(name)
        return self._parts[name].get("") or describe(value)

    def changes(self) -> dict[str, str]:
        before, self.texts = self.texts, {}
        # An object that has several names is described once.
        first_names: dict[int, str] = {}
        for name, value in self._values.items():
            first = first_names.setdefault(identity(value), name)
            if first == name:
                self._look(name, value)
            else:
                self._mutables[name], self._parts[name] = self._mutables[first], self._parts[first]
            self._note(name)
        if before == self.texts:
            return {}
        changed = (source for source in {**before, **self.texts} if before.get(source) != self.texts.get(source))
        return {f"after {source}": self.texts.get(source, "missing") for source in changed}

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
        shown = None if isinstance(value, _CONTAINERS) or not is_mutable(value) else attributes(value)
        if shown:
            mutables.append(identity(value))
            self._parts[name] = {f".{attribute}": describe(held, mutables) for attribute, held in shown}
        else:
            self._parts[name] = {"": describe(value, mutables)}

    def _note(self, name: str) -> None:
        for path, text in self._parts[name].items():
            self.texts[name + path] = text
