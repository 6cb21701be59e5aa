"""Puts js/bridge into the two forms that emcc takes: a script to go first, and a JS library."""

from __future__ import annotations

import json
import re
from pathlib import Path

from .builder import digest
from .common import ROOT

FOLDER = ROOT / "js" / "bridge"
IMPORT = re.compile(r'^import [^;]* from "\./([^"]+)";\n', re.MULTILINE)
COMMENT = re.compile(r"/\*\*.*?\*/ ?|^ *//[^\n]*", re.MULTILINE | re.DOTALL)


def join_modules(name: str, seen: set[str]) -> str:
    """The bridge's modules import only each other and share no top-level name, so this is all the
    bundling that they need."""
    if name in seen:
        return ""
    seen.add(name)
    source = (FOLDER / name).read_text(encoding="utf-8")
    imported = "".join(join_modules(other, seen) for other in IMPORT.findall(source))
    return imported + re.sub(r"^export ", "", IMPORT.sub("", source), flags=re.MULTILINE)


def write_bridge(folder: Path, settings: dict[str, object]) -> tuple[Path, Path]:
    """Returns the script and the library."""
    lines = COMMENT.sub("", join_modules("bridge.js", set())).splitlines()
    code = "\n".join(line.strip() for line in lines if line.strip())
    key = json.dumps(f"emheap.bridge.{digest([code])}")
    script = f'(() => {{\n"use strict";\n{code}\nglobalThis[Symbol.for({key})] = Bridge;\n}})();\n'

    library = (FOLDER / "library.js").read_text(encoding="utf-8")
    library = re.sub(r"^ *// #", "#", library, flags=re.MULTILINE)
    library = library.replace("EMHEAP_BRIDGE_KEY", key)
    library = library.replace("EMHEAP_SETTINGS", json.dumps(settings))

    paths = (folder / "emheap-bridge.js", folder / "emheap-library.js")
    for path, text in zip(paths, (script, library)):
        path.write_text(text, encoding="utf-8")
    return paths
