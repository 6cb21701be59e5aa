"""Keeps the ID from wasm-ld's --build-id true of the rewritten wasm."""

from __future__ import annotations

import hashlib
from pathlib import Path

from . import emcc

SECTION = "build_id"

# Any other style is a random ID or the user's own, and neither depends on the wasm's content.
HASHED_STYLES = ["", "fast", "sha1", "tree"]


def update_build_id(wasm: Path, linker_arguments: list[str]) -> None:
    """Makes the ID a hash of the final wasm. Otherwise two links that differ only in their stack
    mode would share an ID, and a crash reporter would read one's offsets with the other's code."""
    options = (argument.lstrip("-").partition("=") for argument in linker_arguments)
    styles = [style for name, _, style in options if name == "build-id"]
    content = emcc.custom_sections(wasm).get(SECTION)
    if not content or not styles or styles[-1] not in HASHED_STYLES:
        return
    place = slice(content.start + 1, content.stop)  # after the ID's length
    data = bytearray(wasm.read_bytes())
    size = len(data[place])
    data[place] = bytes(size)
    data[place] = hashlib.shake_256(data).digest(size)
    wasm.write_bytes(data)
