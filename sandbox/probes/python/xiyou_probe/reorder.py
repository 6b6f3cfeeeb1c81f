"""Makes sets iterate backwards, and `hash` answer otherwise. What changes then hangs on the hash seed, and cannot be pinned."""

from __future__ import annotations

import ast
import builtins
from collections.abc import Iterator
from typing import Any

_MAKERS = frozenset({"set", "frozenset", "union", "intersection", "difference", "symmetric_difference"})


def _backwards(base: Any) -> Any:
    def iterate(self: Any) -> Iterator[object]:
        items: list[object] = list(base.__iter__(self))
        return reversed(items)

    def pop(self: Any) -> object:
        for item in self:
            self.remove(item)
            return item
        return base.pop(self)

    return type(base.__name__, (base,), {"__iter__": iterate, "pop": pop, "__module__": "builtins", "__slots__": ()})


_BACKWARDS: dict[type, Any] = {set: _backwards(set), frozenset: _backwards(frozenset)}


def _reordered(value: Any) -> Any:
    if value is set:
        return _BACKWARDS[set]
    return _BACKWARDS[type(value)](value) if type(value) in _BACKWARDS else value


def _rehashed(value: object) -> int:
    return hash(value) if isinstance(value, (int, float)) else hash((value, 0))


class Reorderer(ast.NodeTransformer):
    """Wraps each expression that may make a new set."""

    def __init__(self) -> None:
        vars(builtins).update(_xiyou_reordered=_reordered, _xiyou_rehashed=_rehashed)

    def visit(self, node: ast.AST) -> Any:
        if type(node).__name__ in ("MatchValue", "arg"):
            return node
        self.generic_visit(node)
        called = _last_name(node.func) if isinstance(node, ast.Call) else None
        if isinstance(node, ast.Call) and called == "defaultdict":
            node.args[:1] = [_wrapped(factory) for factory in node.args[:1]]
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and called == "hash":
            node.func.id = "_xiyou_rehashed"
        combines = isinstance(node, ast.BinOp) and isinstance(node.op, (ast.BitAnd, ast.BitOr, ast.BitXor, ast.Sub))
        if isinstance(node, ast.expr) and (isinstance(node, (ast.Set, ast.SetComp)) or combines or called in _MAKERS):
            return _wrapped(node)
        return node


def _last_name(node: ast.expr) -> str | None:
    return getattr(node, "id", None) or getattr(node, "attr", None)


def _wrapped(node: ast.expr) -> ast.expr:
    name = ast.copy_location(ast.Name("_xiyou_reordered", ast.Load()), node)
    return ast.copy_location(ast.Call(name, [node], []), node)
