"""A process that compiles what `background` sends it.

If its parent ends first, it finishes the unit that it has, so that the next run finds that cached.
"""

import os
import pickle
import sys

from liberty.core.compile import cache
from liberty.core.compile.linking import compile_kernel

# Python may print anything as it starts, so the parent skips all output up to this line.
GREETING = b"Liberty's worker is ready.\n"


def serve() -> None:
    sys.stdout.flush()
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    greeting = GREETING
    while True:
        source_hash, name, function, signature = pickle.loads(pickle.load(sys.stdin.buffer))
        if source_hash != cache.SOURCE_HASH:
            raise RuntimeError("Liberty's files have changed since the parent imported them")
        with cache.turn(name):
            if (code := cache.read(name)) is None:
                code = compile_kernel(function, signature)
                cache.write(name, code)
        answers.write(greeting + pickle.dumps(code))
        answers.flush()
        greeting = b""
