"""What a caller could go on to use in a result: objects, closures, iterators, containers."""

from __future__ import annotations

import itertools
from typing import Any

from xiyou_support.describe import is_own, parts

from .encode import type_key

MOST_HANDLES = 6
_PROTOCOLS = {
    "__await__": "awaitable",
    "send": "generator",
    "__next__": "iterator",
    "__anext__": "iterator",
    "__enter__": "context",
    "__aenter__": "context",
}


def handles(value: object, module_file: str, description: str) -> list[tuple[str, str]]:
    """Each is the source that leads to it from the result, and its type."""
    if type(value) in (list, dict, set, tuple) and "<" not in description and "=" not in description:  # plain data
        return [] if type(value) is tuple else [("", "container")]
    found = ((path, _type_of(part, module_file, top=not path)) for path, part in itertools.islice(parts(value), 30))
    return list(itertools.islice(((path, name) for path, name in found if name), MOST_HANDLES))


def _type_of(value: Any, module_file: str, *, top: bool) -> str | None:
    kind = type(value)
    if kind in (list, dict, set):
        return "container" if top else None
    if is_own(kind) and "<locals>" not in kind.__qualname__:
        return type_key(kind)
    if kind.__module__ == "xiyou_support.doubles":
        return None
    for method, name in _PROTOCOLS.items():
        if hasattr(kind, method):
            return name
    if callable(value) and not isinstance(value, type):
        code = getattr(getattr(value, "__func__", value), "__code__", None)
        if code and code.co_filename == module_file:
            return f"function:{code.co_firstlineno}"
        return None if code and "xiyou_support" in code.co_filename else "function:0"
    return type_key(kind) if hasattr(kind, "__dataclass_fields__") else None
