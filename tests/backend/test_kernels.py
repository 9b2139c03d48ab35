import functools
import importlib
import sys

import numba
import pytest

from c2v.backend import kernels

OURS = "from c2v.backend.kernels import kernel\n@kernel\ndef double(x): return 2 * x\n"
THEIRS = "import numba\n@numba.njit(cache=True)\ndef double(x): return 2 * x\n"


@pytest.fixture
def read_only_module(tmp_path, monkeypatch):
    """Files stand where numba's folders would, since rights do not bind the root user."""
    (tmp_path / "__pycache__").touch()
    (tmp_path / "blocked").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "blocked"))
    monkeypatch.setenv("HOME", str(tmp_path / "blocked"))
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    monkeypatch.setattr(
        kernels, "_spare_folder", functools.cache(kernels._spare_folder.__wrapped__)
    )
    monkeypatch.syspath_prepend(tmp_path)
    yield tmp_path / "read_only.py"
    sys.modules.pop("read_only", None)


@pytest.mark.parametrize("source", [OURS, THEIRS], ids=["ours", "a library's"])
def test_read_only_install_caches_its_kernels_in_the_home(read_only_module, home, source):
    read_only_module.write_text(source)
    if source == THEIRS:
        with pytest.raises(RuntimeError, match="cannot cache"):
            importlib.import_module("read_only")
    load = kernels.import_with_kernels if source == THEIRS else importlib.import_module
    assert load("read_only").double(21) == 42
    assert list(home.rglob("*.nbi")) and numba.config.CACHE_DIR == ""


def flipped(content):
    return bytes(byte ^ (place == len(content) // 2) for place, byte in enumerate(content))


@pytest.mark.parametrize("source", [OURS, THEIRS], ids=["ours", "a library's"])
@pytest.mark.parametrize("files", ["*.nbi", "*.nbc"])
@pytest.mark.parametrize("damage", [lambda content: content[:40], flipped])
def test_damaged_cache_is_compiled_and_kept_again(read_only_module, home, source, files, damage):
    def is_from_the_cache():
        sys.modules.pop("read_only", None)
        double = kernels.import_with_kernels("read_only").double
        assert double(21) == 42
        return bool(double.stats.cache_hits)

    read_only_module.write_text(source)
    assert not is_from_the_cache()
    (path,) = home.rglob(files)
    path.write_bytes(damage(path.read_bytes()))
    is_from_the_cache()  # which it may be, if the damage spared all that matters
    assert is_from_the_cache()


def test_library_imports_when_the_home_is_read_only_too(read_only_module, home):
    home.touch()
    read_only_module.write_text(THEIRS)
    assert kernels.import_with_kernels("read_only").double(21) == 42


def test_kernel_runs_with_nowhere_at_all_to_write(read_only_module, home, monkeypatch):
    home.touch()
    monkeypatch.setattr("tempfile.tempdir", str(home))
    read_only_module.write_text(OURS)
    assert importlib.import_module("read_only").double(21) == 42
