"""Puts js/bridge into the forms that emcc takes."""

from __future__ import annotations

import contextlib
import json
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from .builder import Builder, digest
from .common import ROOT

FOLDER = ROOT / "js" / "bridge"
IMPORT = re.compile(r'^import [^;]* from "\./([^"]+)";\n', re.MULTILINE)
COMMENT = re.compile(r"/\*\*.*?\*/ ?|^ *//[^\n]*", re.MULTILINE | re.DOTALL)

# "name: function", "name: (a) =>", "name(a) {" and "function name(".
DEFINITION = re.compile(
    r"(\w+)[\"']?\s*[:=]\s*(?:async\s*)?(?:function\b|(?:\([^()]*\)|\w+)\s*=>)"
    r"|(\w+)\s*\([^()]*\)\s*\{"
)

MINIFY = """process.stdout.write(require(process.argv[1]).transformSync(
  require("fs").readFileSync(0, "utf8"), { minify: true, target: "es2022" }).code)"""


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


def join_modules(name: str, seen: set[str]) -> str:
    """The bridge's modules import only each other and share no top-level name, so this is all the
    bundling that they need."""
    if name in seen:
        return ""
    seen.add(name)
    source = (FOLDER / name).read_text(encoding="utf-8")
    imported = "".join(join_modules(other, seen) for other in IMPORT.findall(source))
    return imported + re.sub(r"^export ", "", IMPORT.sub("", source), flags=re.MULTILINE)


def find_esbuild() -> Path | None:
    """The npm package depends on it. A checkout may not have it yet."""
    folders = (parent / "node_modules" / "esbuild" for parent in [ROOT, *ROOT.parents])
    return next((folder for folder in folders if folder.exists()), None)


def minified(script: str, builder: Builder, node: list[str]) -> str:
    esbuild = find_esbuild()

    def make(folder: Path) -> None:
        command = [*node, "-e", MINIFY, str(esbuild)]
        result = subprocess.run(command, input=script.encode(), capture_output=True, check=True)
        (folder / "bridge.js").write_bytes(result.stdout)

    if esbuild:
        with contextlib.suppress(subprocess.CalledProcessError):
            folder = builder.cached(f"bridge-{digest([script, MINIFY])}", make)
            return (folder / "bridge.js").read_text(encoding="utf-8")
    return script


def write_bridge(
    folder: Path, builder: Builder, node: list[str], settings: dict[str, object]
) -> BridgeFiles:
    lines = COMMENT.sub("", join_modules("bridge.js", set())).splitlines()
    code = "\n".join(line.strip() for line in lines if line.strip())
    key = json.dumps(f"emheap.bridge.{digest([code])}")
    script = f'(() => {{\n"use strict";\n{code}\nglobalThis[Symbol.for({key})] = Bridge;\n}})();\n'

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
        return f';globalThis[Symbol.for({key})]?.["markEdge"]({arguments});\n'

    # emcc caches its list of JS symbols by the libraries' paths, so this one must stay the same.
    kept = builder.cached(
        f"library-{digest([library])}", lambda new: write("library", library, new)
    )
    return BridgeFiles(
        script=write("bridge", ";" + minified(script, builder, node)),
        libraries=[kept / "emheap-library.js", FOLDER / "probes.js"],
        pre_js=write("pre", edge(runtime_follows=True)),
        post_js=write("post", edge(runtime_follows=False)),
        before_em_js=edge(runtime_follows=False),
        after_em_js=edge(runtime_follows=True),
    )
