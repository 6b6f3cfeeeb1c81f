"""The interpreter's own syntax tree as JSON, with fields renamed so that each name has one type."""

from __future__ import annotations

import ast
import json
from typing import Any

_OPERATORS = (ast.expr_context, ast.operator, ast.unaryop, ast.boolop, ast.cmpop)
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_RENAMED = {
    "FunctionDef": {"args": "parameters"},
    "AsyncFunctionDef": {"args": "parameters"},
    "Lambda": {"args": "parameters", "body": "value"},
    "IfExp": {"body": "left", "orelse": "right"},
    "ExceptHandler": {"type": "catches"},
    "Constant": {"value": "literal"},
    "MatchSingleton": {"value": "literal"},
    "Global": {"names": "identifiers"},
    "Nonlocal": {"names": "identifiers"},
}


def tree_json(tree: ast.AST) -> str:
    return json.dumps(tree, default=_plain, check_circular=False, separators=(",", ":"))


def _plain(node: Any) -> object:
    name = type(node).__name__
    if isinstance(node, _OPERATORS):
        return name
    if not isinstance(node, ast.AST):
        return node.decode("latin-1") if isinstance(node, bytes) else repr(node)
    renamed = _RENAMED.get(name, {})
    fields = {renamed.get(field, field): value for field in node._fields if (value := getattr(node, field)) is not None}
    if isinstance(node, ast.Constant):
        fields["kind"] = type(node.value).__name__
        if isinstance(node.value, (int, float)) and abs(node.value) > 2**53:  # more than JSON holds
            fields.update(kind="large", literal=repr(node.value))
    elif isinstance(node, (ast.stmt, ast.Lambda)):
        fields.update(line=node.lineno, column=node.col_offset)
        if isinstance(node, _DEFINITIONS) and node.decorator_list:
            fields["firstLine"] = node.decorator_list[0].lineno
    fields["type"] = name
    return fields
