"""Keeps an eye on a scenario's variables: what changes in them, and what they share."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from xiyou_support.describe import ATOMS, attributes, describe, is_mutable, shared

_CONTAINERS = (list, dict, set, tuple)


class Watch:
    def __init__(self) -> None:
        self._values: dict[str, Any] = {}
        self._mutables: dict[str, list[int]] = {}
        # By source. An object is watched one attribute at a time, so that a change names just that one.
        self.texts: dict[str, str] = {}

    @property
    def values(self) -> Iterator[Any]:
        return iter(self._values.values())

    def add(self, name: str, value: object) -> str:
        """Returns its description."""
        if type(value) in ATOMS:
            return describe(value)
        self._values[name] = value
        texts = self._look(name, value)
        self.texts.update(texts)
        return texts.get(name) or describe(value)

    def changes(self) -> dict[str, str]:
        before, self.texts = self.texts, {}
        for name, value in self._values.items():
            self.texts.update(self._look(name, value))
        if before == self.texts:
            return {}
        changed = (source for source in {**before, **self.texts} if before.get(source) != self.texts.get(source))
        return {f"after {source}": self.texts.get(source, "missing") for source in changed}

    def sharing(self, name: str) -> dict[str, str]:
        found: dict[str, str] = {}
        own = set(self._mutables.get(name, ()))
        for other, mutables in self._mutables.items():
            if len(own) < len(mutables) if other == name else not own.isdisjoint(mutables):
                paths = shared(self._values[name], None if other == name else self._values[other])
                if paths:
                    found[f"shares {other}"] = repr(paths)
        return found

    def _look(self, name: str, value: object) -> dict[str, str]:
        mutables = self._mutables[name] = []
        shown = None if isinstance(value, _CONTAINERS) or not is_mutable(value) else attributes(value)
        if not shown:
            return {name: describe(value, mutables)}
        mutables.append(id(value))
        return {f"{name}.{attribute}": describe(held, mutables) for attribute, held in shown}
