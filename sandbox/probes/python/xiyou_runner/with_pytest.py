"""Runs a suite under pytest."""

from __future__ import annotations

import contextlib
import io
import os
import sys
import tempfile
from collections.abc import Callable, Generator
from importlib import import_module
from typing import Any, TypeVar

from .protocol import Request
from .witness import Witness

# The user's own, of any version, so there are no types to check it against.
pytest: Any = import_module("pytest")
Hook = TypeVar("Hook")

UNUSED_PLUGINS = ["cacheprovider", "doctest", "faulthandler", "junitxml", "legacypath", "pastebin", "stepwise"]
UNUSED_PLUGINS += ["monkeypatch", "recwarn", "setuponly", "setupplan", "subtests", "tmpdir"]
UNUSED_PLUGINS += ["logging", "terminalprogress", "threadexception", "unraisableexception"]
ISOLATED = ["-c", os.devnull, "--noconftest", *(f"-pno:{name}" for name in UNUSED_PLUGINS)]
# These come last, so that they win over a project's `addopts`.
ALWAYS = ["-q", "--tb=short", "--color=no", "--maxfail=0", "--continue-on-collection-errors", "-pno:randomly"]
AUTOLOAD_OFF = "PYTEST_DISABLE_PLUGIN_AUTOLOAD"


def run(request: Request, witness: Witness) -> int:
    if request["isolated"]:
        os.environ[AUTOLOAD_OFF] = "1"
    files = [module["file"] for module in request["modules"]]
    isolation = [*ISOLATED, f"--confcutdir={request['testRoot']}"] if request["isolated"] else []
    rootdir = [f"--rootdir={request['testRoot']}"]
    sys.argv = ["pytest", *request["arguments"], *isolation, *rootdir, *ALWAYS, *files]
    return int(pytest.main(sys.argv[1:], plugins=[Reporter(witness)]))


def warm_up() -> None:
    """pytest imports and compiles much on its first run. Doing that before any fork saves it in each."""
    for name in ("PYTEST_ADDOPTS", "PYTEST_PLUGINS"):
        os.environ.pop(name, None)
    os.environ[AUTOLOAD_OFF] = "1"
    with tempfile.TemporaryDirectory() as empty, contextlib.redirect_stdout(io.StringIO()):
        pytest.main([*ISOLATED, f"--rootdir={empty}", f"--confcutdir={empty}", *ALWAYS, empty])
    del os.environ[AUTOLOAD_OFF]


def hook(**options: bool) -> Callable[[Hook], Hook]:
    decorator: Callable[[Hook], Hook] = pytest.hookimpl(**options)
    return decorator


class Reporter:
    def __init__(self, witness: Witness) -> None:
        self.witness = witness
        self.reports: list[Any] = []
        self.raised_in: str | None = None

    @hook(hookwrapper=True)
    def pytest_load_initial_conftests(self, early_config: Any, args: list[str]) -> Generator[None, Any, None]:
        """Tests in other processes could not be watched, and a coverage threshold is not a test."""
        options = early_config.known_args_namespace
        if hasattr(options, "numprocesses"):
            args.append("-n0")
        if hasattr(options, "no_cov"):
            options.no_cov = True
            args.append("--no-cov")
        yield

    @hook(trylast=True)
    def pytest_collection_modifyitems(self, items: list[Any]) -> None:
        items[:] = [item for item in items if self.witness.wants(item.nodeid)]

    def pytest_collectstart(self, collector: Any) -> None:
        if isinstance(collector, pytest.Module):
            self.witness.began(collector.nodeid)

    @hook(tryfirst=True)
    def pytest_make_collect_report(self, collector: Any) -> Any:
        if self.witness.wants(collector.nodeid):
            return None
        return import_module("_pytest.reports").CollectReport(collector.nodeid, "passed", None, [])

    @hook(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, call: Any) -> Generator[None, Any, None]:
        self.note_exception(call)
        yield

    def pytest_exception_interact(self, call: Any) -> None:
        self.note_exception(call)

    def note_exception(self, call: Any) -> None:
        if call.excinfo is not None:
            # pytest wraps an error in importing a test file in one of its own.
            cause = call.excinfo.value.__cause__ if call.when == "collect" else None
            self.raised_in = self.witness.raised_in(cause.__traceback__ if cause else call.excinfo.tb)

    def pytest_collectreport(self, report: Any) -> None:
        self.witness.ended(
            report.nodeid, "loaded" if report.passed else report.outcome, report.longreprtext, self.raised_in
        )
        self.raised_in = None

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self.reports, self.raised_in = [], None
        self.witness.began(nodeid)

    def pytest_runtest_logreport(self, report: Any) -> None:
        self.reports.append(report)

    def pytest_runtest_logfinish(self, nodeid: str) -> None:
        failed = [report for report in self.reports if report.failed]
        if failed:
            self.witness.ended(nodeid, "failed", failed[0].longreprtext, self.raised_in)
            return
        # A test with subtests has a report for each, and its own comes last.
        calls = [report for report in self.reports if report.when == "call"]
        self.witness.ended(nodeid, "passed" if calls and calls[-1].passed else "skipped")
