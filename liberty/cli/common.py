"""What all commands share: exit statuses, and the ways in which they speak."""

import argparse
import sys
from typing import Any, TextIO

from liberty.errors import LibertyError

# Exit statuses. The last two are what a shell reports for SIGINT and SIGPIPE.
FAILED, MISUSED, INTERRUPTED, PIPE_CLOSED = 1, 2, 130, 141

Options = argparse.Namespace


class UsageError(LibertyError):
    """The command line makes no sense."""


def say(message: str) -> None:
    print("liberty:", " ".join(message.splitlines()), file=sys.stderr)


def print_rows(rows: dict[str, Any], out: TextIO) -> None:
    for label, value in rows.items():
        print(f"{label + ':':14}{value}", file=out)
