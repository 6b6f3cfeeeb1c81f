"""Serves one version's text in place of the files on disk, so that both versions have the same paths."""

from __future__ import annotations

import ast
import json
import os
from importlib.machinery import SourceFileLoader
from types import CodeType
from typing import Any

from .instrument import Instrumenter
from .reorder import Reorderer
from .tree import tree_json


class Sources:
    def __init__(self, project: str, file: str, texts: dict[str, str], companions: list[str]) -> None:
        self._project = project + os.sep
        self._file = os.path.join(project, file)
        self._texts = {os.path.join(project, path): text for path, text in texts.items()}
        tree = ast.parse(self._texts[self._file], self._file)
        self.tree_json = tree_json(tree)
        instrumenter = Instrumenter()
        self._compiled = {self._file: self._compile(instrumenter.visit(tree), self._file)}
        self.points = list(instrumenter.points)
        found = []
        for companion in companions:
            path, first = os.path.join(project, companion), len(instrumenter.points)
            try:
                tree = ast.parse(self._texts[path], path)
                plain = tree_json(tree)
                self._compiled[path] = self._compile(instrumenter.visit(tree), path)
            except (SyntaxError, ValueError):
                # Importing it says so, if anything does.
                del instrumenter.points[first:]
                plain = "null"
            found.append(f'{{"tree":{plain},"points":{json.dumps(instrumenter.points[first:])}}}')
        self.companions_json = f"[{','.join(found)}]"

    def install(self) -> None:
        get_code = SourceFileLoader.get_code

        def serve(loader: SourceFileLoader, name: str) -> CodeType | None:
            path = loader.path
            if not path.startswith(self._project):
                return get_code(loader, name)
            if path not in self._compiled:
                source = self._texts[path] if path in self._texts else loader.get_data(path)
                self._compiled[path] = self._compile(source, path)
            return self._compiled[path]

        setattr(SourceFileLoader, "get_code", serve)  # noqa: B010

    def reorder_sets(self) -> None:
        """Takes effect at the next import."""
        self._compiled[self._file] = self._compile(Reorderer().visit(ast.parse(self._texts[self._file])), self._file)

    def _compile(self, source: Any, path: str) -> CodeType:
        code: CodeType = compile(source, path, "exec", dont_inherit=True)
        return code
