"""Everything that relies on emcc's internals, which differ between its releases.

A port has no supported way to act before or after the link, so this wraps some of emcc's steps.
"""

from __future__ import annotations

import contextlib
import functools
import os
import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable, NoReturn

from tools import building, cache, config, diagnostics, shared, system_libs, utils, webassembly
from tools.settings import settings

from .bridge import BridgeFiles
from .build_cache import BuildCache
from .common import RefusedError
from .runtime_objects import Allocator
from .supported_builds import allocator_name

# The functions with which phase_binaryen may copy the finished wasm elsewhere before it returns,
# such as into the script under -sSINGLE_FILE. The wasm must be rewritten before any of them runs.
WASM_CONSUMERS = ["base64_encode", "binary_encode", "get_subresource_location", "read_binary"]

# The function that writes the file of --emit-symbol-map, under each name that it has had.
SYMBOL_MAP_WRITERS = ["handle_final_wasm_symbols", "write_symbol_map"]

RunWithFlags = Callable[[list[str]], Any]


def version() -> str:
    text = Path(utils.path_from_root("emscripten-version.txt")).read_text(encoding="utf-8")
    return text.strip().strip('"')


def fail(message: str) -> NoReturn:
    diagnostics.error("%s", f"emheap: {message}")
    sys.exit(1)


def warn(message: str) -> None:
    diagnostics.warn("%s", f"emheap: {message}")


def note(message: str) -> None:
    print(f"emheap: note: {message}", file=sys.stderr)


def current_settings() -> Any:
    return settings


def node() -> list[str]:
    return list(config.NODE_JS)


def wasm_opt() -> str:
    return str(Path(building.get_binaryen_bin(), "wasm-opt"))


def scratch_folder() -> Path:
    """A folder that emcc removes when it ends."""
    return Path(shared.get_emscripten_temp_dir())


def build_cache() -> BuildCache:
    """A folder in emcc's cache, or in the user's where emcc's is frozen or read-only."""
    emcc_cache = [] if config.FROZEN_CACHE else [cache.get_path("")]
    user_cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    for parent in [*emcc_cache, user_cache]:
        folder = Path(parent, "emheap")
        with contextlib.suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
        if os.access(folder, os.W_OK):
            return BuildCache(str(shared.EMCC), folder)
    return BuildCache(str(shared.EMCC), scratch_folder())


def take_allocator() -> Allocator:
    """Describes the allocator that emcc would link, and tells emcc to link none."""
    name = allocator_name(settings)
    kind = system_libs.libmimalloc if name == "mimalloc" else system_libs.libmalloc
    library = kind.get_default_variation()
    library.build_dir = cache.get_path("build")
    flags = [flag for flag in library.get_cflags() if flag != "-Werror"]
    flags.append(f"-I{utils.path_from_root('system/lib')}")
    allocator = Allocator(name, [Path(path) for path in library.get_files()], flags)
    settings.MALLOC = "none"
    return allocator


def target_flags() -> list[str]:
    """The compiler flags that an object file needs to be linked into this app."""
    flags = []
    if settings.MEMORY64:
        flags += ["-Wno-experimental", f"-sMEMORY64={settings.MEMORY64}"]
    if settings.MAIN_MODULE or getattr(settings, "RELOCATABLE", False):
        flags += ["-fPIC", "-fvisibility=default"]
    if settings.PTHREADS:
        flags.append("-pthread")
    elif settings.SHARED_MEMORY:
        flags.append("-sSHARED_MEMORY")
    return flags


def llvm_symbolizer() -> str:
    """Where the toolchain's own would be. Debian's has its LLVM version as a suffix."""
    suffix = f"-{config.LLVM_ADD_VERSION}" if config.LLVM_ADD_VERSION else ""
    extension = ".exe" if utils.WINDOWS else ""
    return str(Path(config.LLVM_ROOT, f"llvm-symbolizer{suffix}{extension}").expanduser())


def custom_sections(wasm: Path) -> dict[str, range]:
    """The file offsets of each custom section's content, by the section's name."""
    found = {}
    with webassembly.Module(str(wasm)) as module:
        for section in list(module.sections()):
            if section.type == webassembly.SecType.CUSTOM:
                module.seek(section.offset)
                name = module.read_string()
                found[name] = range(module.tell(), section.offset + section.size)
    return found


def has_dwarf(wasm: Path) -> bool:
    return ".debug_info" in custom_sections(wasm)


def code_range(wasm: Path) -> range:
    """The file offsets of the code section's content."""
    with webassembly.Module(str(wasm)) as module:
        code = module.get_section(webassembly.SecType.CODE)
    return range(code.offset, code.offset + code.size)


def wants_source_lines(in_any_link: bool) -> bool:
    """Whether the link asks for debug information, and emcc's last step would not lose it."""
    is_asked = in_any_link or settings.GENERATE_DWARF or settings.GENERATE_SOURCE_MAP
    return bool(is_asked) and not getattr(settings, "WASM_ESM_INTEGRATION", False)


def source_map_of(wasm: Path) -> Path | None:
    """The app's source map, which emcc passes to Binaryen's tools."""
    return wasm.with_name(wasm.name + ".map") if settings.GENERATE_SOURCE_MAP else None


def has_source_map(wasm: Path) -> bool:
    """emcc can lose a module's link to its map, and the map then no longer fits the code."""
    return bool(settings.GENERATE_SOURCE_MAP) and "sourceMappingURL" in custom_sections(wasm)


def app_js_libraries() -> list[Path]:
    """The app's --js-library files."""
    root = Path(utils.path_from_root()).resolve()
    # Older releases list their own libraries by bare names, which are no files of this folder.
    paths = [Path(path).resolve() for path in settings.JS_LIBRARIES if os.path.isfile(path)]
    return [path for path in paths if root not in path.parents]


def add_to_link(options: Any, bridge: BridgeFiles, exports: list[str]) -> None:
    """Adds the bridge to emcc's inputs, and keeps `exports` and the function names in the wasm."""

    def around_em_js(original: Callable[..., list[str]], *arguments: Any) -> list[str]:
        functions = original(*arguments)
        return [bridge.before_em_js, *functions, bridge.after_em_js] if functions else []

    def around_em_asm(original: Callable[..., list[Any]], *arguments: Any) -> list[Any]:
        """Each pair becomes a member of one object. No EM_ASM has these keys as its address."""
        pairs = original(*arguments)
        return [(0, bridge.before_em_asm), *pairs, (1, bridge.after_em_asm)] if pairs else pairs

    def around_symbol_list(original: Callable[[], Any]) -> Any:
        """emcc caches this slow step by the libraries' paths and contents."""
        replace_js_libraries(bridge.libraries, bridge.libraries_for_symbols)
        symbols = original()
        replace_js_libraries(bridge.libraries_for_symbols, bridge.libraries)
        return symbols

    wrap(link_module(), "get_js_sym_info", around_symbol_list)
    wrap(link_module().emscripten, "create_em_js", around_em_js)
    wrap(link_module().emscripten, "create_asm_consts", around_em_asm)
    if isinstance(options.extern_pre_js, str):  # Older releases have read the files by now.
        options.extern_pre_js += bridge.script.read_text(encoding="utf-8")
    else:
        options.extern_pre_js.append(str(bridge.script))
    settings.PRE_JS_FILES = [*settings.PRE_JS_FILES, str(bridge.pre_js)]
    settings.POST_JS_FILES = [str(bridge.post_js), *settings.POST_JS_FILES]
    settings.JS_LIBRARIES += map(str, bridge.libraries)
    settings.REQUIRED_EXPORTS += exports
    keep_function_names()


def keep_function_names() -> None:
    settings.EMIT_NAME_SECTION = 1


def add_to_emitted_types(make_text: Callable[[], str]) -> None:
    """Appends to the file of --emit-tsd, if the link writes one."""
    wrap(link_module().emscripten, "create_tsd", lambda write, *rest: write(*rest) + make_text())


def wrap(owner: Any, name: str, around: Callable[..., Any]) -> bool:
    """Replaces `owner.name` with `around(original, ...)`, and says whether it existed."""
    original = getattr(owner, name, None)
    if original:
        setattr(owner, name, functools.partial(around, original))
    return original is not None


def link_module() -> Any:
    from tools import link  # noqa: PLC0415 (emcc imports it late too, to keep compiles fast)

    return link


def after_linker_setup(act: Callable[[Any], None]) -> None:
    """Calls `act(options)` once emcc has worked out the settings, even for a side module."""

    def around(original: Callable[..., Any], *arguments: Any) -> Any:
        result = original(*arguments)
        candidates = [*arguments, getattr(link_module(), "options", None)]
        act(next(options for options in candidates if hasattr(options, "extern_pre_js")))
        return result

    if not wrap(link_module(), "phase_linker_setup", around):
        raise RefusedError(f"Emscripten {version()} is not supported. Update emheap.")


def override_for_linker(changes: dict[str, object]) -> None:
    """Changes these settings only while wasm-ld runs."""

    def around(original: Callable[..., Any], *arguments: Any, **more: Any) -> None:
        before = {name: getattr(settings, name) for name in changes}
        for name, value in changes.items():
            setattr(settings, name, value)
        original(*arguments, **more)
        for name, value in before.items():
            setattr(settings, name, value)

    wrap(building, "link_lld", around)


def link_again_if(is_needed: Callable[[Path], bool]) -> None:
    """Asks `is_needed(wasm)` after wasm-ld has run, and if so runs it once more."""

    def around(original: Callable[..., Any], arguments: Any, target: str, **more: Any) -> None:
        original(list(arguments), target, **more)
        if is_needed(Path(target)):
            original(arguments, target, **more)

    wrap(building, "link_lld", around)


def initial_memory_size(wasm: Path) -> int:
    """In bytes, of a module that defines its own memory."""
    with webassembly.Module(str(wasm)) as module:
        module.seek(module.get_section(webassembly.SecType.MEMORY).offset)
        module.read_uleb()  # the number of memories
        return int(module.read_limits().initial * webassembly.WASM_PAGE_SIZE)


def replace_js_libraries(old: list[Path], new: list[Path]) -> None:
    replacements = dict(zip(map(str, old), map(str, new)))
    settings.JS_LIBRARIES = [replacements.get(path, path) for path in settings.JS_LIBRARIES]


def keep_link_map() -> Callable[[], bytes]:
    """Has the linker write its map, if the user has not, and returns a function that reads it.
    There, an object that emcc has compiled is named after its source, and LTO's has no name."""
    path = scratch_folder() / "emheap.map"

    def around(original: Callable[..., Any], arguments: list[str], *rest: Any, **more: Any) -> None:
        nonlocal path
        users_map = re.search(r"^--?Map[=\n](.*)", "\n".join(arguments), re.MULTILINE)
        if users_map:
            path = Path(users_map[1])
        elif not {"-M", "--print-map"} & set(arguments):
            arguments = [*arguments, f"--Map={path}"]
        original(arguments, *rest, **more)

    def read() -> bytes:
        text = path.read_bytes() if path.is_file() else b""
        scratch = re.escape(os.fsencode(scratch_folder()))
        text = re.sub(scratch + rb"[/\\](.*?)(?:_\d+)?\.o:\(", rb"\1.o:(", text)
        return re.sub(rb"(?m)^( +- +\w+ +\w+ {9})(?:\S.*\.)?lto\.(?:tmp|o):\(", rb"\1:(", text)

    wrap(building, "link_lld", around)
    return read


def after_linker(act: Callable[[Path], None]) -> None:
    """Calls `act(wasm)` on wasm-ld's output."""

    def around(original: Callable[..., Any], arguments: Any, target: str, **more: Any) -> None:
        original(arguments, target, **more)
        if Path(target).is_file():
            act(Path(target))

    wrap(building, "link_lld", around)


def around_binaryen(act: Callable[[Path, RunWithFlags], Any]) -> None:
    """Calls `act(wasm, run)` in place of each run of a Binaryen tool that rewrites its input.
    `run` takes flags to add."""

    def around(
        original: Callable[..., Any],
        tool: str,
        infile: str,
        outfile: str | None = None,
        args: list[str] | None = None,
        **more: Any,
    ) -> Any:
        def run(flags: list[str]) -> Any:
            return original(tool, infile, outfile, args=[*(args or []), *flags], **more)

        return act(Path(infile), run) if infile and infile == outfile else run([])

    wrap(building, "run_binaryen_command", around)


def around_wasm_opt(act: Callable[[Path, list[str], RunWithFlags], Any]) -> None:
    """Calls `act(wasm, flags, run)` in place of each run of wasm-opt that rewrites its input."""

    def around(original: Callable[..., Any], *arguments: Any, **more: Any) -> Any:
        if len(arguments) != 2 or arguments[0] != arguments[1] or "args" not in more:
            return original(*arguments, **more)
        flags = more.pop("args")
        return act(Path(arguments[0]), flags, lambda new: original(*arguments, args=new, **more))

    wrap(building, "run_wasm_opt", around)


def postpone_debug_files() -> Callable[[], None]:
    """Holds back the files that emcc derives from the wasm: the symbol map, and the DWARF file of
    -gseparate-dwarf. Returns a function that writes them."""
    postponed: list[Callable[[], None]] = []

    def postpone(original: Callable[..., Any], *arguments: Any, **more: Any) -> None:
        postponed.append(lambda: original(*arguments, **more))

    def separate_any_dwarf(original: Callable[..., Any], wasm: str, debug_file: str) -> None:
        if has_dwarf(Path(wasm)):
            original(wasm, debug_file)
        elif Path(debug_file).is_file():  # An earlier link's would describe other code.
            Path(debug_file).unlink()

    def write() -> None:
        for call in postponed:
            call()

    wrap(building, "emit_debug_on_side", separate_any_dwarf)
    for name in [*SYMBOL_MAP_WRITERS, "emit_debug_on_side"]:
        wrap(building, name, postpone)
    return write


@dataclass(frozen=True)
class LinkerRun:
    arguments: list[str]
    output: bytes  # the wasm as the linker wrote it


def allow_bulk_memory() -> None:
    """For the Binaryen tools that emcc runs on the rewritten wasm, which has a memory.init."""
    flags = ["--enable-bulk-memory"]
    wrap(building, "get_binaryen_feature_flags", lambda original: [*original(), *flags])


def after_wasm_is_finished(
    act: Callable[[Path, LinkerRun], None], act_last: Callable[[Path], None]
) -> bool:
    """Calls `act(wasm, linker_run)` after emcc's last change to the code, and before emcc embeds,
    splits or describes the wasm. `act_last(wasm)` follows once emcc has written its debug files.
    Returns False if this emcc lacks the functions to wrap."""
    link = link_module()
    if not hasattr(building, "link_lld") or not hasattr(link, "phase_binaryen"):
        return False
    pending: dict[str, LinkerRun] = {}  # by the output's path, until `act` has had it
    write_debug_files = postpone_debug_files()

    def finish() -> None:
        if pending:
            path, linker_run = pending.popitem()
            if Path(path).exists():
                act(Path(path), linker_run)
                allow_bulk_memory()
                write_debug_files()
                act_last(Path(path))

    def around_lld(original: Callable[..., Any], arguments: Any, target: str, **more: Any) -> None:
        given = list(arguments)
        original(arguments, target, **more)
        if Path(target).is_file():
            pending[target] = LinkerRun(given, Path(target).read_bytes())

    def around_consumer(original: Callable[..., Any], path: Any, *more: Any) -> Any:
        if isinstance(path, str) and path in pending:
            finish()
        return original(path, *more)

    def then_finish(original: Callable[..., Any], *arguments: Any) -> None:
        for name in WASM_CONSUMERS:
            wrap(link, name, around_consumer)
        original(*arguments)
        finish()

    # For ESM integration, emcc ends by disassembling the wasm and assembling it again.
    is_esm = getattr(settings, "WASM_ESM_INTEGRATION", False)
    wrap(building, "link_lld", around_lld)
    return wrap(link, "create_esm_wrapper" if is_esm else "phase_binaryen", then_finish)
