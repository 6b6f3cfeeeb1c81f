"""One run of a suite, in a process forked for it."""

from __future__ import annotations

import contextlib
import os
import random
import sys
import tempfile
import traceback
from collections.abc import Callable
from typing import NoReturn

from .protocol import Journal, Request
from .shadows import prefer_project_modules
from .witness import Witness

Framework = Callable[[Request, Witness], int]


def work(request: Request, framework: Framework, journal_descriptor: int, log_descriptor: int) -> NoReturn:
    leave, code = os._exit, 70
    try:
        detach(log_descriptor)
        enter_project(request)
        if request["isolated"]:
            lend_bytecode(request["testRoot"])
        journal = Journal(journal_descriptor)
        code = framework(request, Witness(request, journal))
        journal.record("finished")
    except BaseException:  # noqa: BLE001
        traceback.print_exc()
    finally:
        with contextlib.suppress(Exception):
            sys.stdout.flush()
            sys.stderr.flush()
        leave(code)


def detach(log_descriptor: int) -> None:
    """Lets go of the server's streams, over which results travel."""
    # Some sandboxes refuse new process groups, and end stray processes themselves.
    with contextlib.suppress(OSError):
        os.setpgid(0, 0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(log_descriptor, 1)
    os.dup2(log_descriptor, 2)


def lend_bytecode(test_root: str) -> None:
    """Spares the suite's copy of the support package from being compiled. Python checks it against the sources."""
    caches = os.path.join("xiyou_support", "__pycache__")
    packages = os.path.dirname(os.path.dirname(__file__))
    with contextlib.suppress(OSError):
        os.symlink(os.path.join(packages, caches), os.path.join(test_root, caches))


def enter_project(request: Request) -> None:
    os.chdir(request["root"])
    roots = request["importRoots"]
    os.environ.update(HOME=request["home"], TMPDIR=request["home"], PYTHONPATH=os.pathsep.join(roots))
    tempfile.tempdir = None
    random.seed(0)
    sys.path[:0] = roots
    prefer_project_modules(request["root"], roots + [module["importRoot"] for module in request["modules"]])
