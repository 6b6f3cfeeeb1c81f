"""Imports the test framework once, then forks for each request. It never loads users' code itself."""

from __future__ import annotations

import contextlib
import gc
import json
import os
import select
import signal
import sys
import tempfile
import time

from .protocol import Request
from .worker import Framework, work

LOG_TAIL_BYTES = 64 * 1024


def serve(framework_name: str) -> None:
    gc.disable()
    framework = load_framework(framework_name)
    # Bajie's suites need these, which each fork would otherwise load for itself.
    for name in ("ctypes", "decimal", "logging", "queue"):
        with contextlib.suppress(ImportError):
            __import__(name)
    gc.freeze()
    gc.enable()
    woken, wake = os.pipe()
    os.set_blocking(wake, False)
    signal.set_wakeup_fd(wake)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    runs: list[Run] = []
    unread = b""
    while True:
        ready, _, _ = select.select([0, woken], [], [], 0.2 if runs else None)
        if woken in ready:
            os.read(woken, 4096)
        if 0 in ready:
            received = os.read(0, 1 << 20)
            if not received:
                return
            *lines, unread = (unread + received).split(b"\n")
            for line in lines:
                runs.append(Run(json.loads(line), framework, runs))
        runs = [run for run in runs if not run.answer_if_ended()]


def load_framework(name: str) -> Framework:
    if name == "pytest":
        from . import with_pytest

        with_pytest.warm_up()
        return with_pytest.run
    from . import with_unittest

    return with_unittest.run


class Run:
    def __init__(self, request: Request, framework: Framework, others: list[Run]) -> None:
        self.request = request
        self.journal = tempfile.TemporaryFile("a+b")  # noqa: SIM115
        self.log = tempfile.TemporaryFile("a+b")  # noqa: SIM115
        self.started = self.progressed = time.monotonic()
        self.journal_size = 0
        self.hung = False
        self.pid = os.fork()
        if self.pid == 0:
            for other in others:
                other.close()
            signal.set_wakeup_fd(-1)
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            work(request, framework, self.journal.fileno(), self.log.fileno())

    def answer_if_ended(self) -> bool:
        pid, status = os.waitpid(self.pid, os.WNOHANG)
        if pid == 0:
            self.kill_if_hung()
            return False
        with contextlib.suppress(OSError):
            os.killpg(self.pid, signal.SIGKILL)
        self.journal.seek(0)
        self.log.seek(max(0, os.fstat(self.log.fileno()).st_size - LOG_TAIL_BYTES))
        answer = {
            "id": self.request["id"],
            "exitCode": os.waitstatus_to_exitcode(status),
            "hung": self.hung,
            "journal": self.journal.read().decode(errors="replace"),
            "log": self.log.read().decode(errors="replace"),
        }
        self.close()
        sys.stdout.write(f"\n{json.dumps(answer)}\n")
        sys.stdout.flush()
        return True

    def kill_if_hung(self) -> None:
        now, size = time.monotonic(), os.fstat(self.journal.fileno()).st_size
        if size != self.journal_size:
            self.journal_size, self.progressed = size, now
        if now - self.progressed > self.request["patience"] or now - self.started > self.request["limit"]:
            self.hung = True
            os.kill(self.pid, signal.SIGKILL)

    def close(self) -> None:
        self.journal.close()
        self.log.close()
