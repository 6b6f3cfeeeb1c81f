"""A project's `shlex.py` has the name of a module that the test framework has already imported."""

from __future__ import annotations

import builtins
import os
import sys
from collections.abc import Mapping, Sequence
from importlib.machinery import FrozenImporter
from types import ModuleType

LOADED_BEFORE_ANY_PROJECT = {"__main__", "abc", "codecs", "encodings", "io", "os", "site", "stat", "xiyou_runner"}


def prefer_project_modules(root: str, folders: list[str]) -> None:
    """Gives the project its own modules, while code outside it keeps the ones that it was written for."""
    names = {name for folder in set(folders) for name in modules_in(folder) if can_be_shadowed(name)}
    displaced = {name: sys.modules.pop(name) for name in list(sys.modules) if name.partition(".")[0] in names}
    if not displaced:
        return
    plain_import = builtins.__import__

    def import_by_origin(
        name: str,
        globals: Mapping[str, object] | None = None,
        locals: Mapping[str, object] | None = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        importer = str((globals or {}).get("__file__", ""))
        # `importlib.import_module`, `mock.patch` and pickle pass no globals of their own: they act for the project.
        if level == 0 and name in displaced and os.path.isabs(importer) and not importer.startswith(root + os.sep):
            return displaced[name if fromlist else name.partition(".")[0]]
        return plain_import(name, globals, locals, fromlist or (), level)

    builtins.__import__ = import_by_origin


def modules_in(folder: str) -> list[str]:
    names = os.listdir(folder) if os.path.isdir(folder) else []
    packages = [name for name in names if os.path.isfile(os.path.join(folder, name, "__init__.py"))]
    return packages + [name[:-3] for name in names if name.endswith(".py")]


def can_be_shadowed(name: str) -> bool:
    built_in = name in sys.builtin_module_names or FrozenImporter.find_spec(name) is not None
    return not built_in and name not in LOADED_BEFORE_ANY_PROJECT
