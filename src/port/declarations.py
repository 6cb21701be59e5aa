"""The TypeScript that types `Module.emheap` in the file of --emit-tsd."""

from __future__ import annotations

import re
import textwrap

from .common import ROOT
from .dist import built_file


def module_types() -> str:
    """Holds a copy of js/api.d.ts, so that the file compiles where emheap is not installed."""
    formats = built_file("formats.d.ts").read_text(encoding="utf-8")
    [names] = re.findall(r"^export type Format = (.*);$", formats, flags=re.MULTILINE)
    api = (ROOT / "js" / "api.d.ts").read_text(encoding="utf-8")
    _heading, api = api.split("\n\n", 1)
    api = api.replace('import("../dist/formats.js").Format', names)
    # TypeScript merges this interface with emcc's own of the same name.
    return (
        f"\ndeclare namespace EmheapTypes {{\n{textwrap.indent(api, '  ')}}}\n"
        "interface WasmModule {\n  emheap: EmheapTypes.Emheap;\n}\n"
    )
