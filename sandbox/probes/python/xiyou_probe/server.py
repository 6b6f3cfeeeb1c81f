"""Answers requests, one JSON line each. Scenarios run in forks, so that a crash costs one scenario and no more."""

from __future__ import annotations

import fcntl
import json
import os
import select
import signal
import sys
import tempfile
import traceback
from typing import BinaryIO, Callable

from .session import Session

# Code that is handed a small number as a file name opens that descriptor, so ours are kept out of its way.
FIRST_DESCRIPTOR = 233
# A fork's own timers end a wait much sooner, unless the code under test has taken over their signals.
STALLED_SECONDS = 20
# Taken before the world replaces it.
_OWN_ERRORS = sys.stderr


def _set_aside(descriptor: int) -> int:
    moved = fcntl.fcntl(descriptor, fcntl.F_DUPFD_CLOEXEC, FIRST_DESCRIPTOR)
    os.close(descriptor)
    return moved


class Fork:
    """A copy of the loaded process. It writes a line for each scenario to a file, which outlives a crash."""

    def __init__(self, serve: Callable[[bytes, BinaryIO], None], results: BinaryIO, private: list[BinaryIO]) -> None:
        self._results = results
        requests, done = ([_set_aside(end) for end in os.pipe()] for _ in range(2))
        self._pid = os.fork()
        if self._pid == 0:
            try:
                for descriptor in [requests[1], *(file.fileno() for file in private)]:
                    os.close(descriptor)
                for request in open(requests[0], "rb"):  # noqa: SIM115
                    serve(request, results)
                    os.write(done[1], b".")
            except BaseException:
                traceback.print_exc(file=_OWN_ERRORS)
            finally:
                os._exit(0)
        os.close(requests[0])
        os.close(done[1])
        self._requests, self._done = open(requests[1], "wb"), done[0]  # noqa: SIM115
        self.alive = True

    def ask(self, request: bytes) -> list[bytes]:
        """After a crash there are fewer answers than scenarios, and the last one tells of it."""
        self._results.seek(0)
        self._results.truncate()
        self._requests.write(request)
        self._requests.flush()
        stalled = self._stalls()
        finished = not stalled and os.read(self._done, 1)
        self._results.seek(0)
        answers = self._results.read().split(b"\n")[:-1]
        if finished:
            return answers
        ending = self.end()
        return [*answers, json.dumps({"steps": [], "ended": "slow" if stalled else ending}).encode()]

    def _stalls(self) -> bool:
        """Waits for the fork to finish or die, for as long as its answers keep coming."""
        written = 0
        while not select.select([self._done], [], [], STALLED_SECONDS)[0]:
            before, written = written, os.fstat(self._results.fileno()).st_size
            if written == before:
                return True
        return False

    def end(self) -> str:
        self.alive = False
        os.kill(self._pid, signal.SIGKILL)
        self._requests.close()
        os.close(self._done)
        status = os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1])
        return "slow" if status == -signal.SIGPROF else f"ends the process with status {status}"


def main() -> None:
    requests, answers = open(_set_aside(os.dup(0)), "rb"), open(_set_aside(os.dup(1)), "wb")  # noqa: SIM115
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(nothing, 1)
    os.close(nothing)
    with tempfile.TemporaryFile() as unnamed:
        results: BinaryIO = open(_set_aside(os.dup(unnamed.fileno())), "r+b", buffering=0)  # noqa: SIM115
    session = Session(json.loads(requests.readline()))

    def answer(text: bytes) -> None:
        answers.write(text + b"\n")
        answers.flush()

    def serve(line: bytes, into: BinaryIO) -> None:
        into.writelines(
            json.dumps(played, separators=(",", ":"), check_circular=False).encode() + b"\n"
            for played in session.serve(json.loads(line))
        )

    answer(session.open().encode())
    warm: Fork | None = None
    for line in requests:
        # The first word says whether the warm fork will do, so that this process need not parse the rest.
        where, _, request = line.partition(b" ")
        if where == b"anew" and warm and warm.alive:
            warm.end()
        if where != b"apart":
            fork = warm = warm if warm and warm.alive else Fork(serve, results, [requests, answers])
        else:
            fork = Fork(serve, results, [requests, answers])
        answer(b"[" + b",".join(fork.ask(request)) + b"]")
        if fork is not warm and fork.alive:
            fork.end()
    os._exit(0)
