import errno
import os

import pytest
from toys import start_python

from c2v import C2VError
from c2v.store import archive, scratch, storage

KILLED = """
import os, pathlib, sys
from c2v.store import storage
with storage.temporary() as folder, storage.atomic(pathlib.Path(sys.argv[1], "model")) as draft:
    (folder / "upload.txt").touch()
    draft.mkdir()
    os._exit(1)
"""


def test_what_a_killed_process_left_is_removed_and_nothing_else(tmp_path, monkeypatch):
    shared, folder = tmp_path / "tmp", tmp_path / "models"
    shared.mkdir()
    monkeypatch.setenv("TMPDIR", str(shared))
    monkeypatch.setattr("tempfile.tempdir", str(shared))
    start_python("-c", KILLED, folder).communicate()
    assert len([*shared.iterdir(), *folder.iterdir()]) == 2

    of_another_machine = folder / ".c2v-00000000-999999999-00000000.tmp"
    kept = {scratch.path_in(folder), folder / ".my-notes.tmp", of_another_machine}
    for path in kept:
        path.touch()
    storage.write(folder / "next", "")
    with storage.temporary() as own:
        assert list(shared.iterdir()) == [own]
    assert set(folder.iterdir()) == kept | {folder / "next"} and not list(shared.iterdir())

    os.utime(of_another_machine, (0, 0))
    storage.sweep(folder)
    assert not of_another_machine.exists()


def refusing(action, times):
    """As Windows does while another process has the file open."""
    refusals = [PermissionError(errno.EACCES, "Access is denied")] * times

    def attempt(*arguments):
        if refusals:
            raise refusals.pop()
        return action(*arguments)

    return attempt


def test_file_that_is_in_use_for_a_moment_is_replaced_and_read(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "replace", refusing(os.replace, 3))
    monkeypatch.setattr("pathlib.Path.read_bytes", refusing(type(tmp_path).read_bytes, 3))
    storage.write_json(tmp_path / "status.json", {"tokens": 7})
    assert storage.read_json(tmp_path / "status.json") == {"tokens": 7}


def test_file_that_stays_in_use_keeps_its_old_content(tmp_path, monkeypatch):
    storage.write(tmp_path / "status.json", "old")
    monkeypatch.setattr(storage, "_RENAME_PATIENCE", 0.03)
    monkeypatch.setattr(os, "replace", refusing(os.replace, 1000))
    with pytest.raises(PermissionError):
        storage.write(tmp_path / "status.json", "new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_no_flipped_bit_makes_a_zip_give_other_files_in_silence():
    files = {"vocab.txt": b"cat\t3\n", "baseline.safetensors": b"vectors", "config.json": b"{}"}
    content = archive.zipped(files)
    refused = 0
    for bit in range(0, 8 * len(content), 3):
        damaged = bytearray(content)
        damaged[bit // 8] ^= 1 << bit % 8
        try:
            assert archive.unzipped(bytes(damaged), files) == files, bit
        except C2VError:
            refused += 1
    assert refused > len(content) / 2
