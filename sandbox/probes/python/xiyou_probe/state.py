"""Puts a module's state back as the import left it, which is far cheaper than importing again."""

from __future__ import annotations

import collections
import random
import types
from collections.abc import Iterator
from typing import Any, Callable

from xiyou_support.describe import ATOMS, is_own

MOST_CELLS = 3000


class State:
    def __init__(self, modules: list[types.ModuleType]) -> None:
        # Iterators and private random generators cannot be wound back.
        self.restorable = True
        self._containers: list[tuple[Any, Any]] = []
        self._classes: list[tuple[type, dict[str, object]]] = []
        self._cells: list[tuple[types.CellType, object]] = []
        self._caches: list[tuple[Any, int]] = []
        pending: collections.deque[object] = collections.deque(vars(module) for module in modules)
        seen: set[int] = set()
        while pending and len(self._containers) < MOST_CELLS:
            thing = pending.popleft()
            if id(thing) not in seen:
                seen.add(id(thing))
                pending.extend(part for part in self._remember(thing) if type(part) not in ATOMS)

    def restore(self) -> bool:
        """Returns whether anything had changed."""
        changed = False
        for container, saved in self._containers:
            if not _equal(container, saved):
                # The runtime's record of the warnings that it gave is no state of the module's own.
                if isinstance(container, dict):
                    container.pop("__warningregistry__", None)
                changed = changed or not _equal(container, saved)
                container.clear()
                (container.update if isinstance(container, (dict, set)) else container.extend)(saved)
        for kind, members in self._classes:
            if not _equal(vars(kind), members):
                changed = True
                _restore_class(kind, members)
        for cell, contents in self._cells:
            if cell.cell_contents is not contents:
                changed, cell.cell_contents = True, contents
        for cache, size in self._caches:
            if cache.cache_info().currsize > size:
                changed = True
                cache.cache_clear()
        return changed

    def _remember(self, thing: Any) -> Iterator[object]:
        if isinstance(thing, (dict, list, set, collections.deque, bytearray)):
            self._containers.append((thing, _copier(thing)(thing)))
            yield from (
                (item for key, item in thing.items() if key != "__builtins__") if isinstance(thing, dict) else thing
            )
        elif isinstance(thing, tuple):
            yield from thing
        elif isinstance(thing, (staticmethod, classmethod, types.MethodType)):
            yield thing.__func__
        elif isinstance(thing, type):
            if is_own(thing):
                self._classes.append((thing, dict(vars(thing))))
                yield from vars(thing).values()
        elif isinstance(thing, types.FunctionType):
            if is_own(thing):
                yield from self._remember_function(thing)
        elif type(thing).__name__ == "_lru_cache_wrapper":
            self._caches.append((thing, thing.cache_info().currsize))
        elif isinstance(thing, (Iterator, random.Random)) and not hasattr(thing, "fileno"):
            self.restorable = False
        elif is_own(type(thing)) and hasattr(thing, "__dict__"):
            yield vars(thing)

    def _remember_function(self, function: types.FunctionType) -> Iterator[object]:
        yield from (function.__defaults__, function.__kwdefaults__, vars(function) or None)
        for cell in function.__closure__ or ():
            try:
                self._cells.append((cell, cell.cell_contents))
            except ValueError:  # not yet bound
                continue
            yield cell.cell_contents


def _copier(container: object) -> Callable[[Any], Any]:
    return next(
        kind
        for kind in (collections.OrderedDict, dict, list, set, collections.deque, bytearray)
        if isinstance(container, kind)
    )


def _equal(container: Any, saved: Any) -> bool:
    try:
        return bool(container == saved)
    except Exception:  # only what was replaced gets compared, and an array refuses that
        return False


def _restore_class(kind: type, members: dict[str, object]) -> None:
    for name in set(vars(kind)) - set(members):
        type.__delattr__(kind, name)
    for name, member in members.items():
        if vars(kind).get(name) is not member:
            type.__setattr__(kind, name, member)
