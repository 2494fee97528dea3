"""Runs the benchmark that is named, or says that it is skipped for lack of the engine it races."""

import importlib.util
import subprocess
import sys
from pathlib import Path

PEERS = {
    "basics": ["billiards"],
    "bonds": ["pymunk"],
    "edits": ["pymunk"],
    "piles": ["pyb2d3", "pymunk"],
    "rigid": ["pyb2d3", "pymunk"],
}

if __name__ == "__main__":
    name, *options = sys.argv[1:]
    if missing := [peer for peer in PEERS.get(name, ()) if not importlib.util.find_spec(peer)]:
        print(f"Skipped: it needs {' and '.join(missing)}, which could not be installed.")
    else:
        sys.exit(
            subprocess.call([sys.executable, Path(__file__).with_name(f"{name}.py"), *options])
        )
