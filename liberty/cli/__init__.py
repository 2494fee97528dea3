"""The `liberty` command. See docs/reference/command.md."""

import errno
import os
import sys
import warnings
from collections.abc import Sequence

from liberty.cli.common import (
    FAILED,
    INTERRUPTED,
    MISUSED,
    PIPE_CLOSED,
    TERMINATED,
    UsageError,
    say,
)
from liberty.cli.parsing import parse
from liberty.cli.saving import Terminated
from liberty.errors import LibertyError


def main(argv: Sequence[str] | None = None) -> int:
    """Runs a command and returns its exit status. Whatever goes wrong takes one line."""
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: say(f"warning: {message}")
            options = parse(sys.argv[1:] if argv is None else list(argv))
            status = options.command(options)
            sys.stdout.flush()
            return status
    except BrokenPipeError:
        _discard_output()
        return PIPE_CLOSED
    except KeyboardInterrupt as cause:
        say("interrupted")
        return TERMINATED if isinstance(cause, Terminated) else INTERRUPTED
    except OSError as error:
        say(f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error}")
        if error.errno == errno.ENOSPC and not error.filename:
            _discard_output()
    except MemoryError:
        say("error: out of memory")
    except (LibertyError, ImportError, UnicodeError, Warning) as error:
        say(f"error: {error}")
        return MISUSED if isinstance(error, UsageError) else FAILED
    return FAILED


def _discard_output() -> None:
    """Python flushes at exit, and would fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
