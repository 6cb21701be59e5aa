"""Compiles the C code that is linked into the app, with the emcc that is running, and keeps the
results between links under a hash of their sources and flags."""

from __future__ import annotations

import hashlib
import os
import shutil
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Iterable

from .common import ROOT, RefusedError

# Starting emcc takes longer than compiling a small file, so each run gets several.
FILES_PER_RUN = 8


def digest(parts: Iterable[object]) -> str:
    """A cache key. A Path counts by its file's content, and emheap's own folder is left out of any
    other part, so a checkout can move without a rebuild."""
    result = hashlib.sha256()
    for part in parts:
        text = str(part).replace(str(ROOT), "")
        result.update(part.read_bytes() if isinstance(part, Path) else text.encode())
        result.update(b"\0")
    return result.hexdigest()[:16]


def compile_into(folder: Path, emcc: str, sources: list[Path], flags: list[str]) -> None:
    """Leaves an object file in `folder` for each source."""
    # The app's own flags, which may include this port, are not for emheap's code.
    environment = {name: value for name, value in os.environ.items() if name != "EMCC_CFLAGS"}

    def compile_batch(first: int) -> None:
        batch = map(str, sources[first : first + FILES_PER_RUN])
        result = subprocess.run(
            [emcc, "-Wno-version-check", "-c", *batch, *flags],
            cwd=folder,
            env=environment,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
        if result.returncode != 0:
            raise RefusedError(f"this emcc could not build the profiler:\n{result.stderr}")

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(compile_batch, range(0, len(sources), FILES_PER_RUN)))
    if len(list(folder.glob("*.o"))) != len(sources):
        raise RefusedError("two of the profiler's source files have the same name.")


@dataclass(frozen=True)
class BuildCache:
    emcc: str
    root: Path

    def folder(self, name: str, fill: Callable[[Path], object]) -> Path:
        """The cached folder of this name. A missing one is filled under a temporary name and then
        renamed, so parallel links need no lock."""
        folder = self.root / name
        if not folder.exists():
            partial = Path(tempfile.mkdtemp(prefix="partial-", dir=self.root))
            try:
                fill(partial)
                partial.chmod(0o755)
                partial.rename(folder)
            except OSError:
                if not folder.exists():  # If it does, another link has finished first.
                    raise
            finally:
                shutil.rmtree(partial, ignore_errors=True)
        return folder

    def objects(
        self,
        name: str,
        sources: list[Path],
        flags: list[str],
        other_inputs: str,
        renames: dict[str, str] | None = None,
    ) -> list[Path]:
        """The object files of `sources`. `other_inputs` must change when anything else that they
        depend on does, such as a header or emcc's version. `renames` is for symbols that the
        compiler names itself, and each new name must be as long as the old."""

        def build(folder: Path) -> None:
            compile_into(folder, self.emcc, sources, flags)
            for old, new in (renames or {}).items():
                for path in folder.glob("*.o"):
                    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))

        key = digest([*sources, *flags, other_inputs, renames])
        return sorted(self.folder(f"{name}-{key}", build).glob("*.o"))
