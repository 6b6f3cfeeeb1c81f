"""Prints what xiyou needs to know about this interpreter. Old versions must be able to run it, to be told apart."""

import json
import site
import sys
from importlib.util import find_spec


def main() -> None:
    user_sites = [site.getusersitepackages()] if site.ENABLE_USER_SITE else []
    facts = {
        "version": sys.version_info[:2],
        "sites": site.getsitepackages() + user_sites,
        "hasPytest": find_spec("pytest") is not None,
        "hasBlack": find_spec("black") is not None,
    }
    print("\n" + json.dumps(facts))


if __name__ == "__main__":
    main()
