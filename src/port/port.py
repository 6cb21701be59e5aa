"""The steps of a link with emheap, in the order that emcc takes them."""

from __future__ import annotations

import functools
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, Callable

from . import emcc
from .bridge import BridgeFiles, function_names, write_bridge
from .build_cache import BuildCache
from .build_id import update_build_id
from .common import MB, ROOT, RefusedError, read_json
from .declarations import module_types
from .dist import REMEDY, built_file, is_out_of_date
from .options import DESCRIPTIONS, ENGINE_STACKS, PRODUCTION, parse_options
from .rewriter import RewriteError, Rewriter
from .runtime_objects import RUNTIME_EXPORTS, build_runtime_objects
from .source_lines import SourceLines, write_mappings
from .supported_builds import check_build, check_version, reason_against_stamps
from .table_memory import MemorySettings
from .wasm_opt import can_use_no_inline_tags, keep_frames, run_with_no_inline_tags

FALLBACK_NOTICE = "Stacks will come from the JS engine, which is much slower."
SYMBOLS_EXTENSION = ".emheap-symbols"
SIDE_MODULE_NOTICE = "this is a side module. It is profiled if the main module's link has the flag."


def reports_errors(step: Callable[..., Any]) -> Callable[..., Any]:
    """Makes a step end emcc with a one-line error, and no traceback, when it refuses the link."""

    @functools.wraps(step)
    def run(*arguments: Any) -> Any:
        try:
            return step(*arguments)
        except RefusedError as error:
            emcc.fail(str(error))

    return run


def describe_build(settings: Any, output: str) -> dict[str, object]:
    """The facts about the build that each recording carries."""
    return {
        "emheap": read_json(ROOT / "package.json")["version"],
        "emscripten": emcc.version(),
        "program": Path(output).stem[:100],
        "allocator": settings.MALLOC,
        "optimization": ["", "s", "z"][settings.SHRINK_LEVEL] or str(settings.OPT_LEVEL),
        "threads": bool(settings.SHARED_MEMORY),
        "memory64": bool(settings.MEMORY64),
        "memoryCanGrow": bool(settings.ALLOW_MEMORY_GROWTH),
    }


class AnyOption(dict):  # type: ignore[type-arg]
    """Tells emcc that every option exists, so that parse_options can refuse an unknown one. emcc's
    own message would print this whole dictionary."""

    def __contains__(self, name: object) -> bool:
        return True


class Port:
    """One link. emcc calls handle_options, check and linker_setup, in that order."""

    def __init__(self) -> None:
        self.options = parse_options({})
        self.emcc_options: Any = None  # emcc's parsed command line
        self.linker_arguments: list[str] = []

    @reports_errors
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

    @reports_errors
    def handle_options(self, given: dict[str, str], _on_error: object) -> None:
        self.options = parse_options(given)

    @reports_errors
    def check(self, emcc_options: Any) -> None:
        self.emcc_options = emcc_options
        settings = emcc.current_settings()
        if settings.SIDE_MODULE:
            # A project's LDFLAGS reach its libraries too, and from Emscripten 6 -shared makes a
            # side module. The main module's hooks see its blocks, so it needs only to keep
            # its frames and their names.
            keep_frames(emcc.wasm_opt(), settings)
            if not self.options.has_external_symbols:
                emcc.keep_function_names()
            emcc.note(SIDE_MODULE_NOTICE)
        else:
            check_build(settings)

    @reports_errors
    def linker_setup(self, _ports: object, settings: Any) -> None:
        if settings.SIDE_MODULE:
            return
        reason = reason_against_stamps(settings)
        if reason and self.options.uses_stamps:
            emcc.note(f"{reason}. {FALLBACK_NOTICE}")
            self.options = replace(self.options, stacks=ENGINE_STACKS)
        cache = emcc.build_cache()
        self.add_bridge(cache, settings)
        allocator = emcc.take_allocator()
        objects = build_runtime_objects(
            cache, allocator, emcc.target_flags(), emcc.version(), self.options
        )
        self.linker_arguments = [*map(str, objects), "--wrap=__syscall_mmap2"]
        # A wrapped function is no longer exported under its name, which a side module may need.
        is_exported = "_emscripten_set_thread_name" in settings.EXPORTED_FUNCTIONS
        if settings.PTHREADS and not settings.MAIN_MODULE and not is_exported:
            self.linker_arguments.append("--wrap=emscripten_set_thread_name")
        self.schedule_rewriting(objects, settings)

    def output(self) -> str:
        return self.emcc_options.output_file or "a.out.js"

    def add_bridge(self, cache: BuildCache, settings: Any) -> None:
        memory = MemorySettings(settings, self.options.budget, self.options.preset == PRODUCTION)
        build = describe_build(settings, self.output())

        def write() -> BridgeFiles:
            imported = {
                "initial": settings.INITIAL_MEMORY,
                "otherwise": asdict(memory.plan.otherwise),
            }
            bridge_settings = {
                **asdict(self.options),
                "memory": asdict(memory.plan.tables),
                "imported": imported if settings.IMPORTED_MEMORY else None,
                "hasThreads": bool(settings.SHARED_MEMORY),
                "hasSideModules": bool(settings.MAIN_MODULE),
                "sbrkAborts": bool(settings.ABORTING_MALLOC),
                "build": build,
                "libraryNames": function_names(emcc.app_js_libraries()),
            }
            return write_bridge(
                emcc.scratch_folder(), cache, bridge_settings, self.options.is_minimal
            )

        def must_link_again(wasm: Path) -> bool:
            changed = memory.is_guess and memory.correct_guess(emcc.initial_memory_size(wasm))
            if changed:
                write()  # emcc reads the files after wasm-ld has run.
            if memory.plan.tables.borrowed and not settings.ALLOW_MEMORY_GROWTH:
                emcc.warn(
                    f"the memory cannot pass {memory.limit // MB} MB, so the profiler's tables "
                    f"take up to {memory.plan.tables.borrowed // MB} MB of the app's heap. To "
                    "keep the whole heap, link with a smaller memory or a smaller budget=."
                )
            return changed

        bridge = write()
        if is_out_of_date():
            emcc.warn(f"its sources have changed since it was built. {REMEDY}")
        emcc.add_to_link(self.emcc_options, bridge, RUNTIME_EXPORTS)
        emcc.add_to_emitted_types(module_types)
        emcc.link_again_if(reports_errors(must_link_again))
        if settings.IMPORTED_MEMORY:
            # Emscripten's JS runtime will create the larger memory, unless the page supplies its
            # own. The wasm must still accept that one.
            emcc.override_for_linker({"INITIAL_MEMORY": memory.initial, "ALLOW_MEMORY_GROWTH": 1})

    def schedule_rewriting(self, runtime_objects: list[Path], settings: Any) -> None:
        """Has the rewriter run around wasm-opt, and on the finished wasm."""
        rewriter = Rewriter(
            command=[*emcc.node(), str(built_file("rewriter.cjs"))],
            warn=emcc.warn,
            read_link_map=emcc.keep_link_map(),
            runtime_objects=runtime_objects,
        )
        keeps_dwarf = not self.options.uses_stamps and bool(
            settings.GENERATE_DWARF or settings.GENERATE_SOURCE_MAP
        )
        lines = SourceLines(rewriter, keeps_dwarf, in_any_link=self.options.has_external_symbols)
        if can_use_no_inline_tags(settings):
            emcc.around_wasm_opt(functools.partial(run_with_no_inline_tags, lines))
        keep_frames(emcc.wasm_opt(), settings)
        instrument = reports_errors(functools.partial(self.instrument, lines))
        if emcc.after_wasm_is_finished(instrument, functools.partial(self.strip, rewriter)):
            emcc.after_linker(lines.after_linker)
            emcc.around_binaryen(lines.around_binaryen)
        else:
            self.fall_back("this Emscripten gives no chance to rewrite the wasm")

    def fall_back(self, reason: str) -> None:
        """For a wasm that cannot be rewritten. It then has its names, which must not be shipped."""
        if self.options.has_external_symbols:
            raise RefusedError(f"{reason}. It would keep its names, so link with symbols=embedded.")
        emcc.warn(f"{reason}. {FALLBACK_NOTICE}")

    def strip(self, rewriter: Rewriter, wasm: Path) -> None:
        if self.options.has_external_symbols:
            rewriter.strip(wasm)

    def instrument(self, lines: SourceLines, wasm: Path, linker_run: emcc.LinkerRun) -> None:
        uses_stamps = self.options.uses_stamps
        line_input = lines.finish(wasm)
        try:
            output = lines.rewriter.instrument(wasm, linker_run.output, self.options, line_input)
        except RewriteError as error:
            self.fall_back(f"the wasm is left as it is, because {error}")
            return
        if line_input.mappings:
            write_mappings(lines.map_of(wasm), output.mappings)
        if output.symbols:
            Path(self.output()).with_suffix(SYMBOLS_EXTENSION).write_bytes(output.symbols)
        update_build_id(wasm, linker_run.arguments)
        if uses_stamps and lines.wasm and emcc.current_settings().GENERATE_DWARF:
            kept = "; the profile keeps its lines" if line_input.dwarf_lines else ""
            emcc.note(
                f"stamps move code, so DWARF is dropped{kept}. To debug, link with stacks=engine."
            )
