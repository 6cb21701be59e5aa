"""What every part of the port needs: paths, size units, its error, and the definitions that it
shares with C and JavaScript."""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
SRC = ROOT / "src"

KB = 1024
MB = 1024 * KB
GB = 1024 * MB


class RefusedError(Exception):
    """The link cannot go on. The message names the cause and the fix."""


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def string_macros(header: str) -> dict[str, str]:
    """Each `#define EMHEAP_NAME "text"` of a header in src/, by its C name."""
    source = (SRC / header).read_text(encoding="utf-8")
    return dict(re.findall(r'^#define (EMHEAP_\w+) "([^"]*)"', source, re.MULTILINE))
