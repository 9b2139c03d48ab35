"""Compiling loops with numba, also where the install is read-only or its cache is damaged.

numba keeps compiled code beside the source, and trusts what it finds there. Ours goes in a folder
of its own, so that it can be cleared.
"""

import atexit
import contextlib
import functools
import importlib
import pickle
import shutil
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar, cast

import numba
import platformdirs

Function = TypeVar("Function", bound=Callable[..., Any])

# NumPy's error model does not test for division by zero, which would stop a loop from vectorising.
_OPTIONS: dict[str, Any] = {"fastmath": True, "nogil": True, "error_model": "numpy"}


def kernel(function: Function) -> Function:
    """Compile a function on its first call. It must not rely on infinities or NaNs."""
    with _own_cache():
        return cast(Function, numba.njit(function, cache=True, **_OPTIONS))


def import_with_kernels(name: str) -> ModuleType:
    """Import a library that caches kernels of its own, as umap and pynndescent do."""
    with _own_cache():
        return importlib.import_module(name)


@contextlib.contextmanager
def _own_cache() -> Iterator[None]:
    config: Any = numba.config
    usual, config.CACHE_DIR = config.CACHE_DIR, _folder(config.CACHE_DIR)
    try:
        yield
    finally:
        config.CACHE_DIR = usual


@functools.cache
def _folder(chosen: str) -> str:
    """One in the user's cache, or else a private one that lasts as long as this process."""
    folder = (Path(chosen) if chosen else platformdirs.user_cache_path()) / "c2v-kernels"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
        for path in folder.rglob("*.nb[ic]"):
            if not path.read_bytes().endswith(pickle.STOP):  # as after a power cut
                path.unlink()
    except OSError:
        private = tempfile.mkdtemp()
        atexit.register(shutil.rmtree, private, ignore_errors=True)
        return private
    return str(folder)
