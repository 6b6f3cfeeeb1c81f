"""Adds a point to each statement and branch of a syntax tree, which notes that it was reached."""

from __future__ import annotations

import ast
from typing import Any, TypeVar

from .trace import COMPARED, COMPARISON_POINTS

Node = TypeVar("Node", bound=ast.AST)
_LOOPS = (ast.For, ast.AsyncFor, ast.While)
_DOCUMENTED = (ast.Module, ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)
_NOT_RUN = frozenset({"annotation", "returns", "type_params", "pattern", "ctx", "op", "ops"})


class Instrumenter:
    """`points` holds, for each point: what it marks, its line, and where its statement starts."""

    def __init__(self) -> None:
        self.points: list[tuple[str, int, int, int]] = []
        self._statement = (0, 0)

    def visit(self, node: Any) -> Any:
        if isinstance(node, (ast.Name, ast.Constant)):
            return node
        for name in node._fields:
            child = getattr(node, name, None)
            if name in _NOT_RUN or not child:
                continue
            if isinstance(child, ast.AST):
                setattr(node, name, self._child(node, name, child))
            elif isinstance(child, list) and isinstance(child[0], ast.stmt):
                setattr(node, name, self._block(node, name, child))
            elif isinstance(child, list):
                child[:] = [self._child(node, name, item) if isinstance(item, ast.AST) else item for item in child]
        if isinstance(node, ast.BoolOp):
            node.values[1:] = [self._reached("operand", value) for value in node.values[1:]]
        if isinstance(node, ast.Compare):
            return self._comparison(node, [node.left, *node.comparators], [type(op).__name__ for op in node.ops])
        if _is_affix_test(node):
            return self._comparison(node, [node.func.value, *node.args], [node.func.attr])
        return node

    def _child(self, parent: ast.AST, field: str, child: Any) -> Any:
        if field in ("test", "guard", "ifs") and not isinstance(parent, ast.Assert):
            return child if isinstance(child, ast.Constant) else self._branch(self._condition(child), "true", "false")
        child = self.visit(child)
        runs_later = (
            field in ("elt", "key")
            and isinstance(parent, ast.expr)
            or isinstance(parent, ast.Lambda)
            and field == "body"
        )
        return self._reached("operand", child) if runs_later and not isinstance(child, ast.Starred) else child

    def _block(self, parent: ast.AST, field: str, statements: list[ast.stmt]) -> list[ast.stmt]:
        outer = self._statement
        block: list[ast.stmt] = []
        if isinstance(parent, _LOOPS) and field == "body":
            block.append(_at(statements[0], ast.Expr(_call(statements[0], "_xiyou_turn"))))
        recurs = _calls_itself(parent)
        for index, statement in enumerate(statements):
            self._statement = (statement.lineno, statement.col_offset)
            documents = index == 0 and isinstance(parent, _DOCUMENTED) and _is_text(statement)
            if not documents and not (isinstance(statement, ast.ImportFrom) and statement.module == "__future__"):
                if recurs:
                    block.append(_at(statement, ast.Expr(_call(statement, "_xiyou_turn"))))
                    recurs = False
                block.append(_at(statement, ast.Expr(self._hit("line", statement))))
            block.append(self.visit(statement))
        self._statement = outer
        return block

    def _condition(self, test: ast.expr) -> Any:
        """Where only the truth of `a and b` matters, that of each side can be noted too."""
        if not isinstance(test, ast.BoolOp):
            return self.visit(test)
        sides = [self._branch(self._condition(value), "hint", "hint") for value in test.values]
        test.values = [sides[0], *(self._reached("operand", side) for side in sides[1:])]
        return test

    def _branch(self, test: ast.expr, if_true: str, if_false: str) -> ast.expr:
        # A hit gives None, so `not hit` is true.
        return _at(
            test,
            ast.IfExp(test, _at(test, ast.UnaryOp(ast.Not(), self._hit(if_true, test))), self._hit(if_false, test)),
        )

    def _reached(self, kind: str, value: ast.expr) -> ast.expr:
        return _at(value, ast.BoolOp(ast.Or(), [self._hit(kind, value), value]))

    def _comparison(self, node: ast.expr, sides: list[ast.expr], names: list[str]) -> ast.expr:
        if not COMPARED.issuperset(names) or not all(
            isinstance(side, (ast.Name, ast.Constant)) for side in sides[1:-1]
        ):
            return node
        links: list[ast.expr] = []
        for name, left, right in zip(names, sides, sides[1:]):
            first = _at(node, ast.Constant(len(self.points)))
            kinds = [
                "edge" if abs(index - COMPARISON_POINTS // 2) <= 1 else "hint" for index in range(COMPARISON_POINTS)
            ]
            self.points += [(kind, node.lineno, *self._statement) for kind in kinds]
            links.append(_call(node, "_xiyou_compare", first, _at(node, ast.Constant(name)), left, right))
        return links[0] if len(links) == 1 else _at(node, ast.BoolOp(ast.And(), links))

    def _hit(self, kind: str, node: ast.expr | ast.stmt) -> ast.expr:
        self.points.append((kind, node.lineno, *self._statement))
        return _call(node, "_xiyou_hit", _at(node, ast.Constant(len(self.points) - 1)))


def _calls_itself(node: ast.AST) -> bool:
    """Recursion can take as long as any loop, so each call of it counts as a turn."""
    return isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)) and any(
        ast.unparse(call.func) in (node.name, f"self.{node.name}", f"cls.{node.name}")
        for call in ast.walk(node)
        if isinstance(call, ast.Call) and node.name in (getattr(call.func, "id", ""), getattr(call.func, "attr", ""))
    )


def _is_affix_test(node: Any) -> bool:
    method = getattr(node.func, "attr", None) if isinstance(node, ast.Call) else None
    is_plain = method and len(node.args) == 1 and not node.keywords and not isinstance(node.args[0], ast.Starred)
    return bool(is_plain) and method in ("startswith", "endswith")


def _is_text(statement: ast.stmt) -> bool:
    value = getattr(statement, "value", None)
    return isinstance(statement, ast.Expr) and isinstance(value, ast.Constant) and isinstance(value.value, str)


def _call(place: ast.expr | ast.stmt, name: str, *args: ast.expr) -> ast.expr:
    return _at(place, ast.Call(_at(place, ast.Name(name, ast.Load())), list(args), []))


def _at(place: ast.expr | ast.stmt, node: Node) -> Node:
    vars(node).update(
        lineno=place.lineno,
        col_offset=place.col_offset,
        end_lineno=place.end_lineno,
        end_col_offset=place.end_col_offset,
    )
    return node
