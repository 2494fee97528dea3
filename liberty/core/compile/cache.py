"""The files of compiled code. One that is missing, damaged or unwritable only costs a compile."""

import contextlib
import hashlib
import sys
import zlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import llvmlite
import numba
import platformdirs
from filelock import FileLock
from numba.core.registry import cpu_target

from liberty.atomic import replacing

CORE = Path(__file__).parents[1]


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


SOURCE_HASH = digest(*(path.read_bytes() for path in sorted(CORE.rglob("*.py"))))


@cache
def folders() -> list[Path]:
    """All are read, so a shared install serves every user. The first that can be is written."""
    usual = [CORE / "__pycache__", platformdirs.user_cache_path("liberty")]
    roots = [Path(numba.config.CACHE_DIR)] if numba.config.CACHE_DIR else usual
    tools = sys.implementation.cache_tag, numba.__version__, llvmlite.__version__
    cpu = cpu_target.target_context.codegen().magic_tuple()
    name = f"liberty-{digest(SOURCE_HASH, tools, cpu, numba.config.BOUNDSCHECK)}"
    return [root / name for root in roots]


def read(name: str) -> bytes | None:
    for folder in folders():
        with contextlib.suppress(OSError, zlib.error):  # zlib's checksum finds any damage
            return zlib.decompress((folder / name).read_bytes())
    return None


def write(name: str, code: bytes) -> None:
    for folder in folders():
        with contextlib.suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            with replacing(folder / name) as temporary:
                temporary.write_bytes(zlib.compress(code, 1))
            return


@contextlib.contextmanager
def turn(name: str) -> Iterator[None]:
    """Of the processes that need one file, the first compiles it while the others wait."""
    with contextlib.ExitStack() as held:
        for folder in folders():
            with contextlib.suppress(OSError, NotImplementedError):  # no locks on this disk
                held.enter_context(FileLock(folder / f"{name}.lock"))
                break
        yield
