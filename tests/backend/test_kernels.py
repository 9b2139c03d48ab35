"""Each start is a process of its own, as a user's is."""

import pytest
from toys import start_python

OURS = "from c2v.backend.kernels import kernel\n@kernel\ndef double(x): return 2 * x\n"
THEIRS = "import numba\n@numba.njit(cache=True)\ndef double(x): return 2 * x\n"
START = """
import numba
from c2v.backend import kernels
if {theirs}:
    double = kernels.import_with_kernels("read_only").double
else:
    from read_only import double
print(double(21), bool(double.stats.cache_hits), repr(numba.config.CACHE_DIR))
"""


@pytest.fixture(params=[OURS, THEIRS], ids=["ours", "a library's"])
def is_from_the_cache(request, tmp_path, monkeypatch):
    """A file stands where numba's own folder would, since rights do not bind the root user."""
    (tmp_path / "__pycache__").touch()
    (tmp_path / "read_only.py").write_text(request.param)
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    for name in ("HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(tmp_path / "user"))

    def start():
        script = START.format(theirs=request.param == THEIRS)
        printed, errors = start_python("-c", script, cwd=tmp_path).communicate()
        assert printed in ("42 True ''\n", "42 False ''\n"), errors
        return "True" in printed

    return start


def test_cache_that_was_cut_short_is_compiled_and_kept_again(is_from_the_cache, tmp_path):
    assert not is_from_the_cache()
    for files, length in (("*.nbi", 0), ("*.nbc", 40)):
        (path,) = tmp_path.rglob(files)
        path.write_bytes(path.read_bytes()[:length])
        assert not is_from_the_cache()
    assert is_from_the_cache()


def test_kernel_runs_when_the_users_cache_is_read_only_too(is_from_the_cache, tmp_path):
    (tmp_path / "user").touch()
    assert not is_from_the_cache()
