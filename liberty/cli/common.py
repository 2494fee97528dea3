"""What all commands share: exit statuses, and the ways in which they speak."""

import argparse
import sys
from typing import Any, TextIO

from liberty.errors import LibertyError

# Exit statuses. The last three are what a shell reports for SIGINT, SIGPIPE and SIGTERM.
FAILED, MISUSED, INTERRUPTED, PIPE_CLOSED, TERMINATED = 1, 2, 130, 141, 143

Options = argparse.Namespace


class UsageError(LibertyError):
    """The command line makes no sense."""


def _printable(text: str) -> str:
    """A file's text could otherwise drive the terminal."""
    line = " ".join(text.splitlines())
    return "".join(
        sign if sign.isprintable() or sign.isspace() else ascii(sign)[1:-1] for sign in line
    )


def say(message: str) -> None:
    print("liberty:", _printable(message), file=sys.stderr)


def print_rows(rows: dict[str, Any], out: TextIO) -> None:
    for label, value in rows.items():
        print(f"{label + ':':14}{_printable(str(value))}", file=out)
