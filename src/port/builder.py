"""Compiles the code that is linked into the app, with the emcc that is running. The objects are
cached under a hash of their sources and flags."""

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

FILES_PER_RUN = 8


def digest(parts: Iterable[object]) -> str:
    """Files count by their content, so a checkout can move without a rebuild."""
    result = hashlib.sha256()
    for part in parts:
        text = str(part).replace(str(ROOT), "")
        result.update(part.read_bytes() if isinstance(part, Path) else text.encode())
        result.update(b"\0")
    return result.hexdigest()[:16]


@dataclass(frozen=True)
class Builder:
    emcc: str
    cache: Path

    def run(self, arguments: list[str], folder: Path) -> None:
        # The app's own flags, which may include this port, are not for emheap's code.
        environment = {name: value for name, value in os.environ.items() if name != "EMCC_CFLAGS"}
        result = subprocess.run(
            [self.emcc, "-Wno-version-check", *arguments],
            cwd=folder,
            env=environment,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
        if result.returncode != 0:
            raise RefusedError(f"this emcc could not build the profiler:\n{result.stderr}")

    def compile(self, sources: list[Path], flags: list[str], folder: Path) -> list[Path]:
        """Starting emcc takes longer than compiling a small file, so each run gets several."""
        batches = [sources[i : i + FILES_PER_RUN] for i in range(0, len(sources), FILES_PER_RUN)]

        def compile_batch(batch: list[Path]) -> None:
            self.run(["-c", *map(str, batch), *flags], folder)

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(compile_batch, batches))
        objects = sorted(folder.glob("*.o"))
        if len(objects) != len(sources):
            raise RefusedError("two of the profiler's source files have the same name.")
        return objects

    def cached(self, name: str, make: Callable[[Path], object]) -> Path:
        """The folder that `make` fills. It appears whole, so parallel links need no lock."""
        folder = self.cache / name
        if not folder.exists():
            self.cache.mkdir(parents=True, exist_ok=True)
            partial = Path(tempfile.mkdtemp(prefix="partial-", dir=self.cache))
            try:
                make(partial)
                partial.chmod(0o755)
                partial.rename(folder)
            except OSError:
                if not folder.exists():
                    raise
            finally:
                shutil.rmtree(partial, ignore_errors=True)
        return folder

    def objects(self, name: str, sources: list[Path], flags: list[str], salt: str) -> list[Path]:
        folder = self.cached(
            f"{name}-{digest([*sources, *flags, salt])}",
            lambda partial: self.compile(sources, flags, partial),
        )
        return sorted(folder.glob("*.o"))
