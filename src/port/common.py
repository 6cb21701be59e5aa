"""What every part of the link flag needs."""

import json
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]

KB = 1024
MB = 1024 * KB
GB = 1024 * MB


class RefusedError(Exception):
    """The link cannot go on. The message names the cause and the fix."""


def read_data(name: str) -> Any:
    """Reads one of the JSON files here, which the command line reads too."""
    return json.loads((ROOT / "src" / "port" / name).read_text(encoding="utf-8"))
