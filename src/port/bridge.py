"""Writes the bridge (js/bridge) as the files that emcc takes: scripts and JS libraries."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from pathlib import Path

from .build_cache import BuildCache, digest
from .common import ROOT
from .dist import built_file

FOLDER = ROOT / "js" / "bridge"

# Matches "name: function", "name: (a) =>", "name(a) {" and "function name(a) {".
FUNCTION_DEFINITION = re.compile(
    r"(\w+)[\"']?\s*[:=]\s*(?:async\s*)?(?:function\b|(?:\([^()]*\)|\w+)\s*=>)"
    r"|(\w+)\s*\([^()]*\)\s*\{"
)


@dataclass(frozen=True)
class BridgeFiles:
    script: Path  # goes before all of emcc's output, outside its scope
    libraries: list[Path]
    libraries_for_symbols: list[Path]  # with the same symbols, and the same in every link
    # Statements for the boundaries between Emscripten's JS runtime and the app's own JS, by which
    # the bridge tells their stack frames apart. See js/bridge/glue.js.
    pre_js: Path
    post_js: Path
    before_em_js: str
    after_em_js: str
    before_em_asm: str  # These two are expressions.
    after_em_asm: str


def function_names(libraries: list[Path]) -> list[str]:
    """The functions in the app's JS libraries. emcc puts them inside its JS runtime, so only their
    names show that their frames are the app's."""
    texts = (path.read_text(encoding="utf-8", errors="replace") for path in libraries)
    names = {"".join(match) for text in texts for match in FUNCTION_DEFINITION.findall(text)}
    return sorted(names - {"if", "for", "while", "switch", "catch", "function"})


def write_bridge(
    folder: Path, cache: BuildCache, settings: dict[str, object], is_minimal: bool
) -> BridgeFiles:
    """`settings` is what the bridge learns of this link; js/bridge/types.d.ts has its type."""
    bundle = built_file("minimal-bridge.js" if is_minimal else "bridge.js")
    # Modules that share a page share a bridge only if it is the same code.
    key = json.dumps(f"emheap.bridge.{digest([bundle])}")
    script = bundle.read_text(encoding="utf-8").replace("EMHEAP_BRIDGE_KEY", key)

    library = (FOLDER / "library.js").read_text(encoding="utf-8")
    library = re.sub(r"^ *// #", "#", library, flags=re.MULTILINE)
    library = library.replace("EMHEAP_BRIDGE_KEY", key)

    def write(name: str, text: str, parent: Path = folder) -> Path:
        path = parent / f"emheap-{name}.js"
        path.write_text(text, encoding="utf-8")
        return path

    def boundary_call(js_runtime_follows: bool) -> str:
        arguments = f"{json.dumps(js_runtime_follows)}, () => new Error().stack"
        return f'globalThis[Symbol.for({key})]?.["addRuntimeBoundary"]({arguments})'

    def boundary(js_runtime_follows: bool) -> str:
        return f";{boundary_call(js_runtime_follows)};\n"

    def cached(name: str, text: str) -> Path:
        parent = cache.folder(f"{name}-{digest([text])}", lambda new: write(name, text, new))
        return parent / f"emheap-{name}.js"

    probes = (FOLDER / "probes.js").read_text(encoding="utf-8")
    probes = probes.replace("EMHEAP_IS_MINIMAL", json.dumps(is_minimal))
    with_settings = write("library", library.replace("EMHEAP_SETTINGS", json.dumps(settings)))
    others = [built_file("imports-library.js"), cached("probes", probes)]
    return BridgeFiles(
        script=write("bridge", script),
        libraries=[with_settings, *others],
        libraries_for_symbols=[cached("library", library), *others],
        pre_js=write("pre", boundary(js_runtime_follows=True)),
        post_js=write("post", boundary(js_runtime_follows=False)),
        before_em_js=boundary(js_runtime_follows=False),
        after_em_js=boundary(js_runtime_follows=True),
        before_em_asm=boundary_call(js_runtime_follows=False),
        after_em_asm=boundary_call(js_runtime_follows=True),
    )
