"""Builds the link-time tool. `python3 -m src.port.tool` builds the copy that the package ships."""

from __future__ import annotations

import shutil
import sys
from pathlib import Path

from .builder import OWN_FLAGS, Builder, digest, headers, sources_in
from .common import ROOT, RefusedError

SHIPPED = ROOT / "dist"
SCRIPT = "tool.cjs"

# -O1 at link skips Binaryen, so the tool builds even where that is of the wrong version.
LINK_FLAGS = [
    *("-O1", "-sENVIRONMENT=node", "-sNODERAWFS", "-sEXIT_RUNTIME", "-sDEFAULT_TO_CXX=0"),
    *("-sALLOW_MEMORY_GROWTH", "-sMAXIMUM_MEMORY=4GB"),
]


def find_tool(builder: Builder) -> Path:
    sources = [*sources_in("common", "stamp", "tool"), ROOT / "src" / "profile" / "names.c"]
    name = f"tool-{digest([*sources, *headers(), *OWN_FLAGS, *LINK_FLAGS])}"

    def make(folder: Path) -> None:
        objects = builder.compile(sources, OWN_FLAGS, folder)
        builder.run([*map(str, objects), *LINK_FLAGS, "--oformat=js", "-o", SCRIPT], folder)
        for path in objects:
            path.unlink()

    folder = SHIPPED / name if (SHIPPED / name).exists() else builder.cached(name, make)
    return folder / SCRIPT


def ship_tool() -> None:
    emcc = shutil.which("emcc")
    if not emcc:
        raise RefusedError("there is no emcc on PATH. Run `make` instead, which finds one.")
    current = find_tool(Builder(emcc, SHIPPED)).parent
    for folder in SHIPPED.glob("tool-*"):
        if folder != current:
            shutil.rmtree(folder)


if __name__ == "__main__":
    try:
        ship_tool()
    except RefusedError as error:
        sys.exit(f"emheap: {error}")
