import io
import json
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import c2v
from c2v import C2VError, catalogue, checkpoint
from c2v.backend.arrays import Quantised
from c2v.store import archive, names
from c2v.training.running.runs import Run

CASE = "red green [] cat."
FIXTURES = Path(__file__).parent / "fixtures" / "format-1"
FORMAT_2 = FIXTURES.with_name("format-2")
SPELT = FIXTURES.with_name("tokeniser-2") / "model"
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=4,
)


@pytest.fixture
def folder(tiny, tmp_path):
    return shutil.copytree(tiny.checkpoint.folder, tmp_path / "copy")


def files_of(model):
    return {path.name: path.read_bytes() for path in model.checkpoint.folder.iterdir()}


def test_saved_model_reloads_to_the_same_answers(tiny, tmp_path):
    saved = tiny.checkpoint
    checkpoint.save(tmp_path / "again", saved.network(), saved.vocab, saved.settings, {})
    again = c2v.load(tmp_path / "again")
    expected = {f.words: f.probability for f in tiny.fill(CASE)}
    assert {f.words: f.probability for f in again.fill(CASE)} == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("change", [{"hidden_size": 25}, {"layers": 2}, {"combine": "weighted"}])
def test_weights_that_do_not_fit_their_settings_are_named(tiny, tmp_path, change):
    saved = tiny.checkpoint
    checkpoint.save(tmp_path, saved.network(), saved.vocab, saved.settings.changed(**change), {})
    with pytest.raises(C2VError, match=r"weights\.safetensors.*damaged"):
        checkpoint.load(tmp_path)


def test_int8_rows_are_within_half_a_step_whatever_their_scale():
    table = np.random.default_rng(0).normal(size=(4, 50)) * [[1e-6], [1.0], [1e6], [0.0]]
    error = abs(Quantised.of(table).floats() - table).max(axis=1)
    assert (error <= abs(table).max(axis=1) / 253).all()


@pytest.mark.parametrize("name", [checkpoint.CONFIG, checkpoint.VOCAB, checkpoint.WEIGHTS])
def test_truncated_or_missing_file_is_named_as_such(folder, name):
    content = (folder / name).read_bytes()
    (folder / name).write_bytes(content[: len(content) // 2])
    with pytest.raises(C2VError, match=f"{name}.*truncated"):
        c2v.load(folder)
    (folder / name).unlink()
    with pytest.raises(C2VError, match=f"{name}.*missing"):
        c2v.load(folder)


@pytest.mark.parametrize("field", ["format", "tokeniser"])
def test_newer_checkpoint_is_named_as_such(folder, field):
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | {field: 99}))
    with pytest.raises(C2VError, match=r"newer c2v.*Upgrade"):
        c2v.load(folder)


def test_files_of_two_models_do_not_mix(folder):
    lines = (folder / "vocab.txt").read_text().splitlines(keepends=True)
    (folder / "vocab.txt").write_text("".join(reversed(lines)))
    with pytest.raises(C2VError, match="does not match"):
        c2v.load(folder)


def test_windows_line_endings_from_git_do_no_harm(folder, tiny):
    (folder / "vocab.txt").write_bytes((folder / "vocab.txt").read_bytes().replace(b"\n", b"\r\n"))
    assert c2v.load(folder).fill(CASE) == tiny.fill(CASE)


def loads_whole_or_is_refused(tiny, files):
    files = {checkpoint.SPELLING: b"{}"} | files
    try:
        loaded = checkpoint.load(Path("model"), lambda path: files[path.name])
    except C2VError:
        return
    assert loaded.vocab.format() == tiny.vocab.format()
    torch.testing.assert_close(
        loaded.network().state_dict(), tiny.checkpoint.network().state_dict()
    )


@given(st.data())
def test_fuzz_cut_or_altered_file_is_refused_or_harmless(tiny, data):
    files = files_of(tiny)
    name = data.draw(st.sampled_from([checkpoint.CONFIG, checkpoint.VOCAB, checkpoint.WEIGHTS]))
    start = data.draw(
        st.integers(0, min(data.draw(st.sampled_from([2000, 10**9])), len(files[name])))
    )
    end = start + data.draw(st.sampled_from([0, 1, 1, 1, 2, 10**9]))
    files[name] = files[name][:start] + data.draw(st.binary(max_size=2)) + files[name][end:]
    loads_whole_or_is_refused(tiny, files)


@given(st.data())
def test_fuzz_any_value_in_the_config_is_refused_or_harmless(tiny, data):
    files = files_of(tiny)
    config = json.loads(files["config.json"])
    part = data.draw(st.sampled_from([config, config["settings"]]))
    part[data.draw(st.sampled_from(sorted(part)))] = data.draw(JSON)
    loads_whole_or_is_refused(tiny, files | {"config.json": json.dumps(config).encode()})


def test_downloaded_archive_installs_under_a_new_name(tiny):
    catalogue.install("Carried over", catalogue.pack(tiny.checkpoint.folder))
    carried = c2v.load("carried over")
    assert carried.fill(CASE) == tiny.fill(CASE)
    assert carried.baseline().fill(CASE) == tiny.baseline().fill(CASE)
    assert [entry.source for entry in catalogue.entries()] == ["bundled", "imported"]
    with pytest.raises(C2VError, match="taken"):
        catalogue.install("CARRIED OVER", catalogue.pack(tiny.checkpoint.folder))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"../outside.txt": b"x"}, "leaves the archive"),
        ({"..\\outside.txt": b"x"}, "leaves the archive"),
        ({"/outside.txt": b"x"}, "leaves the archive"),
        ({"other/vocab.txt": b"x"}, "more than one model"),
        ({"vocab.txt": b"a\t1\n"}, "damaged"),
        ({"baseline.safetensors": b"x"}, "damaged"),
    ],
)
def test_bad_archive_is_refused_before_anything_is_written(tiny, home, change, message):
    with pytest.raises(C2VError, match=message):
        catalogue.install("bad", archive.zipped(files_of(tiny) | change))
    assert not home.exists()


def test_archive_past_a_limit_or_not_a_zip_is_refused(tiny, monkeypatch):
    with pytest.raises(C2VError, match="not a zip"):
        catalogue.install("bad", b"hello")
    with pytest.raises(C2VError, match="limit of 100 MB"):
        catalogue.install("bad", bytes(100 * 2**20 + 1))
    monkeypatch.setattr(archive, "MAX_UNPACKED_BYTES", 2**20)
    with pytest.raises(C2VError, match="unpacks past the limit"):
        catalogue.install("bad", archive.zipped(files_of(tiny) | {"vocab.txt": bytes(2**21)}))


def test_archive_that_declares_a_file_empty_is_named_as_damaged(tiny):
    content = bytearray(archive.zipped(files_of(tiny)))
    size = content.rindex(b"PK\x01\x02") + 24  # of the last file, in the zip's directory
    content[size : size + 4] = bytes(4)
    with pytest.raises(C2VError, match="not a zip archive, or is damaged"):
        catalogue.install("bad", bytes(content))


@given(st.data())
def test_fuzz_altered_archive_is_refused_or_whole(tiny, data):
    content = bytearray(catalogue.pack(tiny.checkpoint.folder))
    content[data.draw(st.integers(-300, 100))] = data.draw(st.integers(0, 255))
    try:
        found = archive.unzipped(bytes(content), checkpoint.FILES)
    except C2VError:
        return
    assert zipfile.is_zipfile(io.BytesIO(content))
    assert all(files_of(tiny)[name] == found[name] for name in found)


def answers(model):
    return {filling.words[0]: filling.probability for filling in model.fill(CASE, 3)}


def test_checkpoint_of_format_1_gives_the_answers_that_it_gave():
    expected = json.loads((FIXTURES / "answers.json").read_text())
    model = c2v.load(FIXTURES / "model")
    assert answers(model) == pytest.approx(expected["model"], rel=1e-3)
    assert model.baseline().score(CASE, ["dog"])[0].cosine == pytest.approx(
        expected["awe"], abs=1e-4
    )


def test_stopped_run_of_format_1_opens_and_resumes():
    expected = json.loads((FIXTURES / "answers.json").read_text())
    shutil.copytree(FIXTURES / "run", names.runs_folder() / "old")
    run = Run.named("old")
    before = run.metrics()
    assert run.status().state == "stopped" and before
    assert answers(c2v.load("old")) == pytest.approx(expected["stopped"], rel=1e-3)
    resumed = c2v.train(name="old", resume=True)
    assert checkpoint.read_config(resumed.checkpoint.folder)["tokeniser"] == 1
    best = resumed.fill(CASE)[0]
    # Other CPUs round otherwise, so the end is near the recorded one, not equal to it.
    assert best.probability == pytest.approx(expected["model"][best.words[0]], abs=0.05)
    assert run.status().state == "finished" and run.metrics()[: len(before)] == before


@pytest.mark.parametrize("loses_its_text", [False, True])
def test_stopped_run_of_format_2_opens_and_resumes(loses_its_text):
    run = Run(shutil.copytree(FORMAT_2 / "run", names.runs_folder() / "old"))
    before = run.metrics()
    assert run.status().state == "stopped" and before
    if loses_its_text:  # it is read again from the file, and must come out the same
        (run.corpus / "ids.bin").unlink()
    c2v.train(FORMAT_2 / "text.txt", "old", resume=True)
    assert run.status().state == "finished" and run.metrics()[: len(before)] == before


@pytest.mark.parametrize(
    ("version", "folder"), [(1, FIXTURES / "model"), (2, SPELT), (3, FORMAT_2 / "run/model")]
)
def test_each_version_of_the_tokeniser_gives_the_vectors_that_it_gave(version, folder):
    recorded = FIXTURES.with_name(f"tokeniser-{version}") / "vectors.json"
    expected = json.loads(recorded.read_text(encoding="utf-8"))
    vectors = c2v.load(folder).embed(list(expected))
    for (text, vector), found in zip(expected.items(), vectors, strict=True):
        assert found.tolist() == pytest.approx(vector, abs=0.02 * max(map(abs, vector))), text


def test_spellings_travel_in_a_download_and_survive_saving(tmp_path):
    catalogue.install("carried", catalogue.pack(SPELT))
    saved = c2v.load("carried").checkpoint
    checkpoint.save(tmp_path / "again", saved.network(), saved.vocab, saved.settings, {})
    again = c2v.load(tmp_path / "again")
    assert again.fill("We met in [].")[0].sentence == "We met in Oslo."
    assert again.fill("老师想吃[]。")[0].sentence == "老师想吃苹果。"


@pytest.mark.parametrize("content", [b'{"oslo": "Os', b'{"oslo": "Rome"}', b'["Oslo"]', b"\xff"])
def test_damaged_spelling_file_is_named_and_can_be_done_without(tmp_path, content):
    folder = shutil.copytree(SPELT, tmp_path / "copy")
    (folder / checkpoint.SPELLING).write_bytes(content)
    with pytest.raises(C2VError, match=r"spelling\.json.*damaged.*delete the file"):
        c2v.load(folder)
    (folder / checkpoint.SPELLING).unlink()
    assert c2v.load(folder).fill("We met in [].")[0].sentence == "We met in oslo."
