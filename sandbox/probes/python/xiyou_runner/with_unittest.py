"""Runs a suite under unittest, for interpreters without pytest. Test ids are spelled as pytest spells them."""

from __future__ import annotations

import importlib
import os
import sys
import traceback
import unittest
from collections.abc import Iterator
from typing import Any

from .protocol import Request, TestModule
from .witness import Witness


def run(request: Request, witness: Witness) -> int:
    sys.argv = ["python -m unittest"]
    suites = [(os.path.relpath(module["file"], request["testRoot"]), module) for module in request["modules"]]
    passed = [run_file(file, module, witness) for file, module in suites if witness.wants(file)]
    return 0 if all(passed) else 1


def run_file(file: str, module: TestModule, witness: Witness) -> bool:
    witness.began(file)
    try:
        loaded = unittest.defaultTestLoader.loadTestsFromModule(import_test_module(module))
    except unittest.SkipTest:
        witness.ended(file, "skipped")
        return True
    except (Exception, SystemExit) as error:  # noqa: BLE001
        traceback.print_exc()
        witness.ended(file, "failed", traceback.format_exc(), witness.raised_in(error.__traceback__))
        return False
    witness.ended(file, "loaded")
    result = Reporter(file, witness)
    unittest.TestSuite(test for test in flatten(loaded) if witness.wants(result.id_of(test))).run(result)
    print(f"{file}: ran {result.testsRun}, failed {len(result.failures) + len(result.errors)}")
    return result.wasSuccessful()


def import_test_module(module: TestModule) -> Any:
    sys.path.insert(0, module["importRoot"])
    # Two folders can each have a `test_utils.py`.
    if getattr(sys.modules.get(module["name"]), "__file__", None) != module["file"]:
        sys.modules.pop(module["name"], None)
    return importlib.import_module(module["name"])


def flatten(suite: unittest.TestSuite) -> Iterator[unittest.TestCase]:
    for member in suite:
        yield from flatten(member) if isinstance(member, unittest.TestSuite) else [member]


class Reporter(unittest.TestResult):
    def __init__(self, file: str, witness: Witness) -> None:
        super().__init__()
        self.file = file
        self.witness = witness
        self.ending: tuple[str, str, str | None] = ("skipped", "", None)

    def id_of(self, test: unittest.TestCase) -> str:
        return "::".join([self.file, *test.id().split(".")[-2:]])

    def startTest(self, test: unittest.TestCase) -> None:
        super().startTest(test)
        self.ending = ("skipped", "", None)
        self.witness.began(self.id_of(test))

    def stopTest(self, test: unittest.TestCase) -> None:
        super().stopTest(test)
        self.witness.ended(self.id_of(test), *self.ending)

    def addSuccess(self, test: unittest.TestCase) -> None:
        self.ending = ("passed", "", None)

    def addError(self, test: Any, err: Any) -> None:
        super().addError(test, err)
        self.fail(test, err)
        # `setUpClass` and its kin fail outside any test.
        if not isinstance(test, unittest.TestCase):
            self.witness.ended(self.file, *self.ending)

    def addFailure(self, test: unittest.TestCase, err: Any) -> None:
        super().addFailure(test, err)
        self.fail(test, err)

    def addSubTest(self, test: unittest.TestCase, subtest: unittest.TestCase, err: Any) -> None:
        super().addSubTest(test, subtest, err)
        if err is not None:
            self.fail(subtest, err)

    def fail(self, test: object, err: Any) -> None:
        message = "".join(traceback.format_exception(*err))
        print(f"FAILED {test}\n{message}")
        self.ending = ("failed", message, self.witness.raised_in(err[2]))
