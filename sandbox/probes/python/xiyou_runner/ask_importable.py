"""Reads pairs of a module and a name as JSON, and prints whether each can be imported."""

import json
import sys


def can_import(module: str, name: str) -> bool:
    try:
        loaded = __import__(module, fromlist=[name] if name else [])
    except (Exception, SystemExit):  # noqa: BLE001
        return False
    return name in ("", "*") or hasattr(loaded, name)


def main() -> None:
    # This script's own folder is not part of the user's toolchain.
    del sys.path[0]
    answers = [can_import(module, name) for module, name in json.loads(sys.stdin.buffer.read())]
    print("\n" + json.dumps(answers))


if __name__ == "__main__":
    main()
