"""Order handling for a small web shop."""
