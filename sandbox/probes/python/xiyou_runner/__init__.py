"""Runs test suites inside the sandbox, and reports what happened. The verdict is reached outside."""
