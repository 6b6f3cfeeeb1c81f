"""Loads one version of a module inside the sandbox, makes the calls that it is sent, and reports what it saw."""
