"""Writing a file so that a failure leaves the old one whole."""

import glob
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

# A temporary file's name has so many random digits.
DIGITS = 12


def _lock_of(temporary: Path) -> FileLock:
    return FileLock(f"{temporary}.lock", timeout=0)


def _remove(temporary: Path) -> None:
    temporary.unlink(missing_ok=True)
    with suppress(OSError):
        Path(f"{temporary}.lock").unlink()


def _remove_leftovers(folder: Path, start: str, suffix: str) -> None:
    """Those of writers that were killed, and so no longer hold their locks."""
    for leftover in folder.glob(glob.escape(start) + "[0-9a-f]" * DIGITS + glob.escape(suffix)):
        with suppress(OSError, NotImplementedError):
            _lock_of(leftover).acquire().lock.release()
            _remove(leftover)


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yields an empty temporary file beside `path`, with its suffix, that replaces it on success.

    A link is followed, and an existing file's permissions are kept. An `OSError` names `path`.
    """
    target = Path(os.path.realpath(os.path.expanduser(path)))
    start, suffix = f".{target.stem[:40]}.", Path(path).suffix
    temporary = target.parent / f"{start}{secrets.token_hex(DIGITS // 2)}{suffix}"
    lock = _lock_of(temporary)
    if target.exists() and not target.is_file():
        raise OSError(f"cannot write {os.fspath(path)}: it is not a regular file")
    try:
        _remove_leftovers(target.parent, start, suffix)
        try:
            with suppress(OSError, NotImplementedError):  # this disk may have no locks
                if target.parent.is_dir():
                    lock.acquire()
            temporary.touch(exist_ok=False)
            yield temporary
            with temporary.open("rb+") as written:
                os.fsync(written.fileno())
            if target.exists():
                shutil.copymode(target, temporary)
            os.replace(temporary, target)
        finally:
            lock.release()
            _remove(temporary)
    except OSError as error:
        if error.errno and error.filename in (None, str(temporary), temporary):
            raise OSError(error.errno, error.strerror, os.fspath(path)) from None
        raise
