"""The files of compiled code. One that is missing, damaged or unwritable only costs a compile."""

import contextlib
import hashlib
import os
import shutil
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
# The cache keeps the code of this many versions: the ones that were used last.
MOST_VERSIONS = 6
# A process that has held a file's lock for this many seconds is taken to be suspended.
LONGEST_TURN = 60.0


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


SOURCE_HASH = digest(*(path.read_bytes() for path in sorted(CORE.rglob("*.py"))))


@cache
def folder() -> Path:
    """Returns the cache folder for this version of the core, these tools and this CPU."""
    root = Path(numba.config.CACHE_DIR or platformdirs.user_cache_path("liberty"))
    tools = sys.implementation.cache_tag, numba.__version__, llvmlite.__version__
    cpu = cpu_target.target_context.codegen().magic_tuple()
    own = root / f"liberty-{digest(SOURCE_HASH, tools, cpu, numba.config.BOUNDSCHECK)}"
    with contextlib.suppress(OSError):
        os.utime(own)
    return own


def read(name: str) -> bytes | None:
    with contextlib.suppress(OSError, zlib.error):  # zlib's checksum finds any damage
        return zlib.decompress((folder() / name).read_bytes())
    return None


def write(name: str, code: bytes) -> None:
    with contextlib.suppress(OSError):
        folder().mkdir(parents=True, exist_ok=True)
        with replacing(folder() / name) as temporary:
            temporary.write_bytes(zlib.compress(code, 1))
        versions = folder().parent.glob("liberty-" + "[0-9a-f]" * len(SOURCE_HASH))
        for old in sorted(versions, key=os.path.getmtime)[:-MOST_VERSIONS]:
            shutil.rmtree(old)


@contextlib.contextmanager
def turn(name: str) -> Iterator[None]:
    """Locks a file, so that the first process to need it compiles it while the others wait."""
    with contextlib.ExitStack() as held:
        with contextlib.suppress(OSError, NotImplementedError):  # a timeout, or no locks here
            held.enter_context(FileLock(folder() / f"{name}.lock", LONGEST_TURN))
        yield
