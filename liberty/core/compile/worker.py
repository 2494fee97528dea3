"""A process that compiles what `background` sends it. It ends as soon as its parent does."""

import os
import pickle
import queue
import sys
import threading

from liberty.core.compile.cache import SOURCE_HASH
from liberty.core.compile.linking import compile_kernel


def serve() -> None:
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def listen() -> None:
        try:
            while True:
                requests.put(pickle.load(sys.stdin.buffer))
        finally:
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    while True:
        source_hash, function, signature = pickle.loads(requests.get())
        if source_hash != SOURCE_HASH:
            raise RuntimeError("Liberty's files have changed since the parent imported them")
        pickle.dump(compile_kernel(function, signature), sys.stdout.buffer)
        sys.stdout.flush()
