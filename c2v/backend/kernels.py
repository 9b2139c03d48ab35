"""Compiling loops with numba, also where the install is read-only.

numba keeps compiled code beside the source, or else in the user's cache folder. If it can write to
neither, `cache=True` raises an error as the module is imported.
"""

import atexit
import functools
import importlib
import shutil
import tempfile
from collections.abc import Callable
from types import ModuleType
from typing import Any, TypeVar, cast

import numba

from c2v.store import storage

T = TypeVar("T")
Function = TypeVar("Function", bound=Callable[..., Any])

# NumPy's error model does not test for division by zero, which would stop a loop from vectorising.
_OPTIONS: dict[str, Any] = {"fastmath": True, "nogil": True, "error_model": "numpy"}


def kernel(function: Function) -> Function:
    """Compile a function on its first call. It must not rely on infinities or NaNs."""
    try:
        compiled = _with_a_cache(lambda: numba.njit(function, cache=True, **_OPTIONS))
    except (RuntimeError, OSError):
        compiled = numba.njit(function, **_OPTIONS)
    return cast(Function, compiled)


def import_with_kernels(name: str) -> ModuleType:
    """Import a library that caches kernels of its own, as umap and pynndescent do."""
    return _with_a_cache(lambda: importlib.import_module(name))


def _with_a_cache(define: Callable[[], T]) -> T:
    """Define kernels. If numba has nowhere to cache them, define them again with a spare folder."""
    try:
        return define()
    except RuntimeError:
        config: Any = numba.config
        usual = config.CACHE_DIR
        config.CACHE_DIR = _spare_folder()
        try:
            return define()
        finally:
            config.CACHE_DIR = usual


@functools.cache
def _spare_folder() -> str:
    """A folder in c2v's home, or else a private one that lasts as long as this process."""
    folder = storage.home() / "cache" / "kernels"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        private = tempfile.mkdtemp()
        atexit.register(shutil.rmtree, private, ignore_errors=True)
        return private
    return str(folder)
