"""Annotations as plain trees. They are read from live objects, so aliases and imports are already resolved."""

from __future__ import annotations

import sys
import typing
from typing import Any, Callable

Hint = dict[str, Any]
_ANY: Hint = {"name": "Any"}
_TRANSPARENT = ("Annotated", "Final", "ClassVar", "Required", "NotRequired", "ReadOnly")


class _Lenient(dict[str, object]):
    """A name that is imported only for type checkers means anything."""

    def __missing__(self, name: str) -> object:
        return getattr(sys.modules["builtins"], name, getattr(typing, name, Any))


def read_hint(annotation: Any, module: str, note_class: Callable[[type], str], depth: int = 0) -> Hint:
    def read(inner: object) -> Hint:
        return read_hint(inner, module, note_class, depth + 1)

    if depth > 8:
        return _ANY
    if isinstance(annotation, typing.ForwardRef):
        annotation = annotation.__forward_arg__
    if isinstance(annotation, str):
        try:
            return read(eval(annotation, {}, _Lenient(vars(sys.modules[module]))))
        except Exception:  # `int | None` on Python 3.9, for one
            sides = annotation.split(" | ")
            return {"name": "Union", "args": [read(side) for side in sides]} if len(sides) > 1 else _ANY
    if annotation is None or annotation is type(None):
        return {"name": "None"}
    if annotation is ...:
        return {"name": "..."}
    for stands_for in ("__supertype__", "__bound__", "__value__"):
        if not isinstance(annotation, type) and getattr(annotation, stands_for, None):
            return read(getattr(annotation, stands_for))
    if isinstance(annotation, typing.TypeVar) and annotation.__constraints__:
        return {"name": "Union", "args": [read(option) for option in annotation.__constraints__]}
    origin, args = typing.get_origin(annotation), typing.get_args(annotation)
    name = getattr(origin, "__name__", None) or getattr(origin, "_name", None)
    if name in _TRANSPARENT:
        return {**read(args[0]), "optional": name == "NotRequired"}
    if name == "Literal":
        return {
            "name": "Literal",
            "values": [repr(arg) for arg in args if type(arg) in (str, int, bool, bytes, type(None))],
        }
    if name in ("Union", "UnionType"):
        return {"name": "Union", "args": [read(arg) for arg in args]}
    if name == "Callable":
        return {"name": "Callable", "args": [read(arg) for arg in args[-1:]]}
    kind = origin or annotation
    if not isinstance(kind, type) or kind in (object, Any):
        return _ANY
    if issubclass(kind, dict) and hasattr(kind, "__total__"):
        return {"name": "TypedDict", "fields": _fields(kind, note_class, depth)}
    if getattr(kind, "_is_protocol", False) and kind.__module__ != "typing":
        return {"name": "Protocol", "fields": _protocol_members(kind, read)}
    return {"name": kind.__name__, "type": note_class(kind), "args": [read(arg) for arg in args]}


def _fields(kind: Any, note_class: Callable[[type], str], depth: int) -> dict[str, Hint]:
    fields = {
        name: read_hint(hint, kind.__module__, note_class, depth + 2) for name, hint in kind.__annotations__.items()
    }
    return {
        name: {**hint, "optional": hint.get("optional") or name in kind.__optional_keys__}
        for name, hint in fields.items()
    }


def _protocol_members(kind: type, read: Callable[[object], Hint]) -> dict[str, Hint]:
    members = {name: read(hint) for name, hint in getattr(kind, "__annotations__", {}).items()}
    for name, member in vars(kind).items():
        if hasattr(member, "__code__") and member.__module__ == kind.__module__ and name != "__init__":
            returns = read(member.__annotations__.get("return", Any))
            is_async = member.__code__.co_flags & 0x80
            members[name] = {
                "name": "Callable",
                "args": [{"name": "Awaitable", "args": [returns]} if is_async else returns],
            }
    return members
