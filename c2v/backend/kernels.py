"""Compiling loops with numba, also where the install is read-only or its cache is damaged.

numba keeps compiled code beside the source, or else in the user's cache folder. If it can write to
neither, `cache=True` raises an error as the module is imported. It trusts what it reads there, so
a damaged file would raise on every call, or crash the process.
"""

import atexit
import functools
import importlib
import pickle
import shutil
import tempfile
import zlib
from collections.abc import Callable
from types import ModuleType
from typing import Any, TypeVar, cast

import numba
from numba.core import caching, dispatcher, serialize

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


class _Packed(caching.CompileResultCacheImpl):
    """Compiled code as zlib packs it, with a checksum."""

    def reduce(self, compiled: Any) -> bytes:
        return zlib.compress(serialize.dumps(super().reduce(compiled)))

    def rebuild(self, context: Any, packed: bytes) -> Any:
        return super().rebuild(context, pickle.loads(zlib.decompress(packed)))

    def get_filename_base(self, name: str, flags: str) -> str:
        """Apart from numba's own files, which a program without c2v may read."""
        return f"c2v-{super().get_filename_base(name, flags)}"


class _MendingCache(caching.FunctionCache):
    """A cache in which what cannot be read counts as absent, and so is compiled again."""

    _impl_class = _Packed

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # unpickling can raise anything
            self.flush()
            return None


def _with_a_cache(define: Callable[[], T]) -> T:
    """Define kernels. If numba has nowhere to cache them, define them again with a spare folder."""
    config: Any = numba.config
    kernels: Any = dispatcher
    usual = config.CACHE_DIR, kernels.FunctionCache
    kernels.FunctionCache = _MendingCache
    try:
        return define()
    except RuntimeError:
        config.CACHE_DIR = _spare_folder()
        return define()
    finally:
        config.CACHE_DIR, kernels.FunctionCache = usual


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
