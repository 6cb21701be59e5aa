"""The steps of a link with emheap, in the order that emcc takes them."""

from __future__ import annotations

import functools
import json
from dataclasses import asdict
from pathlib import Path
from typing import Any, Callable

from . import emcc
from .bridge import function_names, write_bridge
from .common import ROOT, RefusedError
from .dist import REMEDY, built_file, is_out_of_date
from .memory import make_room
from .optimizer import can_mark, keep_frames, optimize
from .options import DESCRIPTIONS, parse_options
from .rewrite import RewriteError, Rewriter
from .runtime import EXPORTS, build_runtime
from .support import check_build, check_version, reason_against_stamps

SLOWER = "Stacks will come from the JS engine, which is much slower."


def reporting(step: Callable[..., Any]) -> Callable[..., Any]:
    """Turns a refusal into emcc's one-line error."""

    @functools.wraps(step)
    def run(*arguments: Any) -> Any:
        try:
            return step(*arguments)
        except (RefusedError, RewriteError) as error:
            emcc.fail(str(error))

    return run


def describe_build(settings: Any, output: str) -> dict[str, object]:
    """For recordings."""
    package = json.loads((ROOT / "package.json").read_text(encoding="utf-8"))
    return {
        "emheap": package["version"],
        "emscripten": emcc.version(),
        "program": Path(output).stem[:100],
        "allocator": settings.MALLOC,
        "optimization": ["", "s", "z"][settings.SHRINK_LEVEL] or str(settings.OPT_LEVEL),
        "threads": bool(settings.SHARED_MEMORY),
        "memory64": bool(settings.MEMORY64),
        "memoryCanGrow": bool(settings.ALLOW_MEMORY_GROWTH),
    }


class AnyOption(dict):  # type: ignore[type-arg]
    """emcc would reject an unknown option itself, by printing this whole dictionary."""

    def __contains__(self, name: object) -> bool:
        return True


class Port:
    def __init__(self) -> None:
        self.options = parse_options({})
        self.emcc_options: Any = None
        self.linker_arguments: list[str] = []

    @reporting
    def interface(self) -> dict[str, object]:
        """The names that emcc looks for in a port."""
        check_version(emcc.version())
        emcc.after_linker_setup(self.check)
        return {
            "DESCRIPTION": "The heap profiler for Emscripten builds",
            "LICENSE": "MIT",
            "OPTIONS": AnyOption({name: option["help"] for name, option in DESCRIPTIONS.items()}),
            "handle_options": self.handle_options,
            "process_args": lambda _ports: ["-isystem", str(ROOT / "include")],
            "linker_setup": self.linker_setup,
            # emcc reverses what a port returns.
            "get": lambda *_: self.linker_arguments[::-1],
            "clear": lambda *_: None,
        }

    @reporting
    def handle_options(self, given: dict[str, str], _on_error: object) -> None:
        self.options = parse_options(given)

    @reporting
    def check(self, emcc_options: Any) -> None:
        self.emcc_options = emcc_options
        check_build(emcc.current_settings())

    @reporting
    def linker_setup(self, _ports: object, settings: Any) -> None:
        stacks = self.options.stacks
        reason = reason_against_stamps(settings)
        if reason and stacks != "engine":
            emcc.note(f"{reason}. {SLOWER}")
            stacks = "engine"
        bridge_settings = {
            **asdict(self.options),
            **self.make_room(settings),
            "stacks": stacks,
            "hasThreads": bool(settings.SHARED_MEMORY),
            "hasSideModules": bool(settings.MAIN_MODULE),
            "sbrkAborts": bool(settings.ABORTING_MALLOC),
            "build": describe_build(settings, self.emcc_options.output_file or "a.out.js"),
            "libraryNames": function_names(emcc.own_libraries()),
        }
        builder = emcc.builder()
        bridge = write_bridge(emcc.scratch_folder(), builder, bridge_settings)
        if is_out_of_date():
            emcc.warn(f"its sources have changed since it was built. {REMEDY}")
        emcc.add_to_link(self.emcc_options, bridge, EXPORTS)

        objects = build_runtime(builder, emcc.take_allocator(), emcc.target_flags(), emcc.version())
        self.linker_arguments = [*map(str, objects), "--wrap=__syscall_mmap2"]

        tool = [*emcc.node(), str(built_file("rewriter.cjs"))]
        rewriter = Rewriter(tool, emcc.symbolizer(), emcc.warn, emcc.keep_link_map(), objects)
        if can_mark(settings):
            emcc.around_wasm_opt(reporting(functools.partial(optimize, rewriter)))
        keep_frames(emcc.wasm_opt(), settings)
        finish = functools.partial(self.rewrite, rewriter, stacks != "engine")
        if not emcc.after_wasm_is_finished(finish):
            emcc.warn(f"this Emscripten gives no chance to rewrite the wasm. {SLOWER}")

    def make_room(self, settings: Any) -> dict[str, object]:
        initial = settings.INITIAL_MEMORY
        memory, otherwise = make_room(settings, self.options.budget)
        if not settings.IMPORTED_MEMORY:
            return {"memory": asdict(memory), "imported": None}
        # The runtime will create a larger memory, but the wasm must still accept the page's own.
        emcc.link_with({"INITIAL_MEMORY": initial, "ALLOW_MEMORY_GROWTH": 1})
        imported = {"initial": settings.INITIAL_MEMORY, "otherwise": asdict(otherwise)}
        return {"memory": asdict(memory), "imported": imported}

    def rewrite(self, rewriter: Rewriter, stamps: bool, wasm: Path, linked: bytes) -> None:
        settings = emcc.current_settings()
        try:
            rewriter.finish(wasm, linked, stamps, settings)
        except RewriteError as error:
            emcc.warn(f"the wasm is left as it is, because {error}. {SLOWER}")
            return
        if stamps and settings.GENERATE_DWARF:
            emcc.note(
                "stamps move code, so DWARF is dropped; the profile keeps its lines. "
                "To debug, link with stacks=engine."
            )
