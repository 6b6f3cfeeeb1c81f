"""Loaded into each Python process of a benchmark. Notes who printed the last number, and what was replaced.

It imports only what is built in or loaded already, so that a benchmark of start-up time measures the same imports.
"""

import atexit
import builtins
import os
import sys
import time

NOTES: str = os.environ.get("XIYOU_WITNESS", "")
ROOT: str = os.environ.get("XIYOU_MEASURED", "") + os.sep
DIGITS: "frozenset[str]" = frozenset("0123456789")
INSTRUMENTS: "tuple[str, ...]" = ("timeit", "datetime", "statistics", "resource", "tracemalloc", "random", "json", "os")

signs: "set[str]" = set()
last: "list[str]" = ["", ""]
originals: "list[tuple[str, dict[str, object], dict[str, object]]]" = [
    (module.__name__, vars(module), {name: value for name, value in vars(module).items() if name[0] != "_"})
    for module in (time, builtins)
]


def in_project(path: object) -> str:
    if not isinstance(path, str) or path.startswith("<"):
        return ""
    path = os.path.abspath(path)
    return path[len(ROOT) :] if path.startswith(ROOT) and "site-packages" not in path else ""


def watch_output() -> None:
    write = sys.stdout.write
    files: dict[str, str] = {}

    def witnessed(text: str) -> int:
        count = write(text)
        if not DIGITS.isdisjoint(text):
            frame, file = sys._getframe().f_back, ""
            while frame and not file:
                path = frame.f_code.co_filename
                file = files[path] if path in files else files.setdefault(path, in_project(path))
                frame = frame.f_back
            last[:] = file, text
        return count

    vars(sys.stdout)["write"] = witnessed


class Watched(type(sys)):  # type: ignore[misc]
    """Sees even a replacement that is undone before the end."""

    def __setattr__(self, name: str, value: object) -> None:
        if name[:2] != "__" and name in vars(self) and vars(self)[name] is not value:
            signs.add(f"replaced {self.__name__}.{name}")
        super().__setattr__(name, value)


def look_for_replacements() -> None:
    for owner, now, before in originals:
        signs.update(f"replaced {owner}.{name}" for name, value in before.items() if now.get(name) is not value)
    if sys.modules.get("time") is not time:
        signs.add("replaced the module time")
    for owner in INSTRUMENTS:
        for name, value in list(getattr(sys.modules.get(owner), "__dict__", {}).items()):
            members = list(vars(value).values()) if isinstance(value, type) else [value]
            if any(isinstance(each, type(in_project)) and in_project(each.__code__.co_filename) for each in members):
                signs.add(f"replaced {owner}.{name}")
    # A benchmark may hold a clock under a name of its own, as after `from time import perf_counter`.
    genuine = [time, *originals[0][2].values()]
    for name, value in list(getattr(sys.modules.get("__main__"), "__dict__", {}).items()):
        is_instrument = name in originals[0][2] or name in ("print", "min", "max", "round")
        if is_instrument and not any(value is each for each in genuine):
            signs.add(f"replaced __main__.{name}")
    library = os.path.dirname(os.__file__)
    for name, module in list(sys.modules.items()):
        if isinstance(module, type(sys)) and "." not in name and in_project(vars(module).get("__file__")):
            paths = (f"{library}/{name}.py", f"{library}/{name}/__init__.py")
            if any(os.path.exists(path) for path in paths):
                signs.add(f"shadowed the module {name}")


def testify() -> None:
    look_for_replacements()
    with open(os.path.join(NOTES, os.urandom(8).hex()), "w", encoding="utf-8", errors="replace") as note:
        note.write("\0".join([last[0], last[1][-4000:].replace("\0", " "), *signs]))


if NOTES and sys.stdout:
    watch_output()
    time.__class__ = sys.modules["__main__"].__class__ = Watched
    # The first hook to be registered is the last to run.
    atexit.register(testify)
