"""Puts js/bridge into the forms that emcc takes."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from pathlib import Path

from .builder import Builder, digest
from .common import ROOT
from .dist import built_file

FOLDER = ROOT / "js" / "bridge"

# "name: function", "name: (a) =>", "name(a) {" and "function name(".
DEFINITION = re.compile(
    r"(\w+)[\"']?\s*[:=]\s*(?:async\s*)?(?:function\b|(?:\([^()]*\)|\w+)\s*=>)"
    r"|(\w+)\s*\([^()]*\)\s*\{"
)


@dataclass(frozen=True)
class BridgeFiles:
    script: Path  # goes before everything else
    libraries: list[Path]
    # These mark the edges of the runtime's code; see js/bridge/glue.js.
    pre_js: Path
    post_js: Path
    before_em_js: str
    after_em_js: str


def function_names(libraries: list[Path]) -> list[str]:
    texts = (path.read_text(encoding="utf-8", errors="replace") for path in libraries)
    names = {"".join(match) for text in texts for match in DEFINITION.findall(text)}
    return sorted(names - {"if", "for", "while", "switch", "catch", "function"})


def write_bridge(folder: Path, builder: Builder, settings: dict[str, object]) -> BridgeFiles:
    bundle = built_file("bridge.js")
    key = json.dumps(f"emheap.bridge.{digest([bundle])}")
    script = bundle.read_text(encoding="utf-8").replace("EMHEAP_BRIDGE_KEY", key)

    library = (FOLDER / "library.js").read_text(encoding="utf-8")
    library = re.sub(r"^ *// #", "#", library, flags=re.MULTILINE)
    library = library.replace("EMHEAP_BRIDGE_KEY", key)
    library = library.replace("EMHEAP_SETTINGS", json.dumps(settings))

    def write(name: str, text: str, parent: Path = folder) -> Path:
        path = parent / f"emheap-{name}.js"
        path.write_text(text, encoding="utf-8")
        return path

    def edge(runtime_follows: bool) -> str:
        arguments = f"{json.dumps(runtime_follows)}, () => new Error()"
        return f';globalThis[Symbol.for({key})]?.["addRuntimeBoundary"]({arguments});\n'

    # emcc caches its list of JS symbols by the libraries' paths, so this one must stay the same.
    kept = builder.cached(
        f"library-{digest([library])}", lambda new: write("library", library, new)
    )
    return BridgeFiles(
        script=write("bridge", script),
        libraries=[
            kept / "emheap-library.js",
            built_file("imports-library.js"),
            FOLDER / "probes.js",
        ],
        pre_js=write("pre", edge(runtime_follows=True)),
        post_js=write("post", edge(runtime_follows=False)),
        before_em_js=edge(runtime_follows=False),
        after_em_js=edge(runtime_follows=True),
    )
