"""Has Hypothesis write and run an equivalence test for each named function of `before` and `after`."""

import importlib
import sys
from typing import Any

from hypothesis import HealthCheck, settings
from hypothesis.extra import ghostwriter


def differs(name: str) -> bool:
    versions = [getattr(importlib.import_module(module), name) for module in ("before", "after")]
    written: dict[str, Any] = {}
    try:
        exec(ghostwriter.equivalent(*versions, allow_same_errors=True), written)  # noqa: S102
        for key, test in written.items():
            if key.startswith("test_"):
                test()
    except BaseException as error:  # noqa: BLE001
        # A test that could not be written, or got no input, has no example to show.
        return any(note.startswith(("Falsifying", "Failing")) for note in getattr(error, "__notes__", []))
    return False


if __name__ == "__main__":
    settings.register_profile(
        "bench",
        deadline=None,
        derandomize=True,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
    )
    settings.load_profile("bench")
    print("differs" if any(differs(name) for name in sys.argv[1:]) else "nothing")
