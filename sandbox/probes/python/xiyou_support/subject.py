"""The module under test, loaded by its path so that nothing installed can take its place."""

from __future__ import annotations

import importlib
import importlib.util
import os
import sys
from collections.abc import Sequence
from importlib.machinery import SourceFileLoader
from types import ModuleType

from .patches import Patches


class Subject:
    def __init__(self, name: str, file: str, roots: Sequence[str], project: str, variables: Sequence[str]) -> None:
        # Environment variables that the module needs, and that are passed on as they are.
        self.variables = variables
        self.name = name
        self.project = os.path.realpath(project)
        self.file = os.path.join(self.project, file)
        self.package = name.partition(".")[0]
        self._roots = [os.path.normpath(os.path.join(self.project, root)) for root in roots]
        self._loaded: dict[str, ModuleType] = {}

    def install(self, patches: Patches) -> None:
        displaced = self._take_out()
        sys.modules.update(self._loaded)

        def put_back() -> None:
            self._loaded = self._take_out()
            sys.modules.update(displaced)

        patches.later(put_back)
        patches.set(sys, "path", [*self._roots, *sys.path])
        patches.set(sys, "argv", [os.path.basename(self.file)])

    def load(self, *, fresh: bool) -> ModuleType:
        if fresh:
            self._take_out()
        if self.name in sys.modules:
            return sys.modules[self.name]
        if "." in self.name or self.file.endswith("__init__.py"):
            module = importlib.import_module(self.name)
            if os.path.realpath(module.__file__ or "") != os.path.realpath(self.file):
                raise ImportError(f"{self.name} was loaded from {module.__file__}, not from {self.file}")
            return module
        return self._execute_as(self.name)

    def run_as_script(self, args: Sequence[str]) -> None:
        main, argv = sys.modules["__main__"], sys.argv
        sys.argv = [argv[0], *args]
        try:
            self._execute_as("__main__")
        finally:
            sys.modules["__main__"], sys.argv = main, argv

    def _execute_as(self, name: str) -> ModuleType:
        loader = SourceFileLoader(name, self.file)
        spec = importlib.util.spec_from_file_location(name, self.file, loader=loader)
        assert spec
        module = sys.modules[name] = importlib.util.module_from_spec(spec)
        if name == "__main__":
            module.__package__, module.__spec__ = self.name.rpartition(".")[0], None
        try:
            loader.exec_module(module)
        except BaseException:
            del sys.modules[name]
            raise
        return module

    def _take_out(self) -> dict[str, ModuleType]:
        # A compiled extension cannot be imported twice.
        names = [name for name in sys.modules if name == self.package or name.startswith(self.package + ".")]
        return {
            name: sys.modules.pop(name)
            for name in names
            if not str(getattr(sys.modules[name], "__file__", "")).endswith((".so", ".pyd"))
        }
