"""Everything that relies on emcc's internals, which differ between its releases.

A port has no supported way to act before or after the link, so this wraps some of emcc's steps.
"""

from __future__ import annotations

import contextlib
import functools
import os
import sys
from pathlib import Path
from typing import Any, Callable, NoReturn

from tools import building, cache, config, diagnostics, shared, system_libs, utils
from tools.settings import settings, user_settings

from .builder import Builder
from .common import RefusedError
from .runtime import Allocator

# With these, phase_binaryen itself goes on to copy the finished wasm elsewhere.
WASM_CONSUMERS = ["base64_encode", "binary_encode", "get_subresource_location", "read_binary"]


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


def page_supplies_memory() -> bool:
    return "IMPORTED_MEMORY" in user_settings and bool(settings.IMPORTED_MEMORY)


def node() -> list[str]:
    return list(config.NODE_JS)


def scratch_folder() -> Path:
    """Removed when emcc ends."""
    return Path(shared.get_emscripten_temp_dir())


def builder() -> Builder:
    """Caches in emcc's cache, or in the user's where that one is frozen or read-only."""
    own = [] if config.FROZEN_CACHE else [cache.get_path("")]
    users = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    for parent in [*own, users]:
        folder = Path(parent, "emheap")
        with contextlib.suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
        if os.access(folder, os.W_OK):
            return Builder(str(shared.EMCC), folder)
    return Builder(str(shared.EMCC), scratch_folder())


def take_allocator() -> Allocator:
    """Describes the allocator that emcc would link, and tells emcc to link none."""
    name = settings.MALLOC.split("-")[0]
    if name not in ("dlmalloc", "emmalloc", "mimalloc"):
        raise RefusedError(f"-sMALLOC={name} is not known. Use dlmalloc, emmalloc or mimalloc.")
    kind = system_libs.libmimalloc if name == "mimalloc" else system_libs.libmalloc
    library = kind.get_default_variation()
    library.build_dir = cache.get_path("build")
    allocator = Allocator(name, [Path(path) for path in library.get_files()], library.get_cflags())
    settings.MALLOC = "none"
    return allocator


def target_flags() -> list[str]:
    flags = []
    if settings.MEMORY64:
        flags += ["-Wno-experimental", f"-sMEMORY64={settings.MEMORY64}"]
    if settings.MAIN_MODULE or getattr(settings, "RELOCATABLE", False):
        flags += ["-fPIC", "-fvisibility=default"]
    return flags


def add_to_link(options: Any, script: Path, library: Path, exports: list[str]) -> None:
    options.extern_pre_js.append(str(script))
    settings.JS_LIBRARIES.append(str(library))
    settings.REQUIRED_EXPORTS += exports
    settings.EMIT_NAME_SECTION = 1


def wrap(owner: Any, name: str, around: Callable[..., Any]) -> bool:
    """Replaces `owner.name` with `around(original, ...)`, if there is such a function."""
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


def around_wasm_opt(act: Callable[[Path, list[str], Callable[[list[str]], Any]], Any]) -> None:
    """Calls `act(wasm, passes, run)` in place of each run of wasm-opt that rewrites its input."""

    def around(original: Callable[..., Any], *arguments: Any, **more: Any) -> Any:
        if len(arguments) != 2 or arguments[0] != arguments[1] or "args" not in more:
            return original(*arguments, **more)
        passes = more.pop("args")
        return act(Path(arguments[0]), passes, lambda new: original(*arguments, args=new, **more))

    wrap(building, "run_wasm_opt", around)


def after_wasm_is_finished(act: Callable[[Path, bytes], None]) -> bool:
    """Calls `act(wasm, linked)` before emcc embeds or splits the wasm. `linked` is the
    linker's own output. False if this emcc has no such moment."""
    link = link_module()
    pending: dict[str, bytes] = {}

    def finish() -> None:
        if pending:
            path, linked = pending.popitem()
            if Path(path).exists():
                act(Path(path), linked)

    def around_lld(original: Callable[..., Any], arguments: Any, target: str, **more: Any) -> None:
        original(arguments, target, **more)
        if Path(target).is_file():
            pending[target] = Path(target).read_bytes()

    def around_consumer(original: Callable[..., Any], path: Any, *more: Any) -> Any:
        if isinstance(path, str) and path in pending:
            finish()
        return original(path, *more)

    def around_binaryen(original: Callable[..., Any], *arguments: Any) -> None:
        wrap(building, "emit_debug_on_side", around_consumer)
        for name in WASM_CONSUMERS:
            wrap(link, name, around_consumer)
        original(*arguments)
        finish()

    return wrap(building, "link_lld", around_lld) and wrap(link, "phase_binaryen", around_binaryen)
