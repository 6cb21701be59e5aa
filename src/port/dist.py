"""Finds what scripts/build has put in dist/. A package comes with it; a checkout must build it."""

import os
import shutil
import subprocess
from pathlib import Path

from .common import ROOT, RefusedError

REMEDY = f"Run `make` in {ROOT}."


def built_file(name: str) -> Path:
    """The path of a file in dist/. Refuses the link if the file is missing."""
    path = ROOT / "dist" / name
    if not path.exists():
        raise RefusedError(f"this checkout of emheap has not been built. {REMEDY}")
    return path


def is_out_of_date() -> bool:
    """Whether a checkout's sources have changed since dist/ was built. emheap's runtime is compiled
    from them at link time, and must agree with the rewriter and the bridge."""
    if not (ROOT / "Makefile").exists() or not shutil.which("make"):
        return False
    question = ["make", "--question", "dist/rewriter.cjs", "dist/bridge.js"]
    # The app's build may run under make too, whose flags, such as -B, would change the answer.
    environment = {**os.environ, "MAKEFLAGS": ""}
    answer = subprocess.run(question, cwd=ROOT, env=environment, capture_output=True, check=False)
    return answer.returncode == 1
