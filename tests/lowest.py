"""Prints the requirements of `make lowest`: each one in pyproject.toml, at its lower bound."""

import tomllib
from pathlib import Path

# The tests that it runs don't use these.
LEFT_OUT = ("lint", "bench", "front-ends", "docs")

project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))[
    "project"
]
extras = [group for name, group in project["optional-dependencies"].items() if name not in LEFT_OUT]
for requirement in sorted(set(project["dependencies"]).union(*extras)):
    if ">=" not in requirement:
        raise SystemExit(f"{requirement} has no lower bound; give it one in pyproject.toml")
    print(requirement.replace(">=", "=="))
