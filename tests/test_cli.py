import io
import json

import numpy as np
import pytest
from conftest import SMALL, flags, start_python

import c2v
from c2v import cli

CASE = "red green [] cat."


@pytest.fixture
def run(capsys, tiny):
    def run(command, *arguments, model=True):
        chosen = ["--model", str(tiny._saved.folder)] if model else []
        code = cli.main([command, *map(str, arguments), *chosen, "--json"])
        output, errors = capsys.readouterr()
        return code, json.loads(output or "null"), errors

    return run


def test_commands_give_the_librarys_answers(run, tiny):
    assert run("fill", CASE, "--top-k=1")[1][0]["sentence"] == "red green redcat cat."
    assert run("score", CASE, "zzz", "dog")[1] == tiny.score(CASE, ["zzz", "dog"]).to_dicts()
    assert run("similar", "cat")[1] == tiny.similar("cat").to_dicts()
    assert run("embed", CASE, "[] fox")[1] == tiny.embed([CASE, "[] fox"]).tolist()


def test_plain_output_is_a_table(tiny, capsys):
    assert cli.main(["fill", CASE, "--model", str(tiny._saved.folder)]) == 0
    header, best, *_ = capsys.readouterr().out.splitlines()
    assert header.split()[0] == "words" and best.split()[0] == "redcat"


def test_lines_come_from_a_file_and_a_bad_one_spoils_no_other(run, tmp_path):
    (tmp_path / "lines.txt").write_text(
        f"{CASE}\n\nno blank\n{CASE}\tfox, dog\n", encoding="utf-16"
    )
    code, rows, errors = run("score", "--file", tmp_path / "lines.txt", "redcat")
    assert code == 1 and "line 3" in errors and "no blank" in rows[1]["error"]
    assert [[c["word"] for c in row["results"] or []] for row in rows[:2]] == [["redcat"], []]
    assert {candidate["word"] for candidate in rows[2]["results"]} == {"fox", "dog"}


@pytest.mark.parametrize("arguments", [["fill"], ["embed", "-"], ["score", "-", "dog"]])
def test_lines_come_from_stdin(run, monkeypatch, arguments):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"red []\r\n[] cat\r\n")))
    code, rows, _ = run(*arguments)
    assert code == 0 and len(rows) == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["fill", "no blank"], "Put []"),
        (["fill", "--file", "absent.txt"], "absent.txt"),
        (["score", CASE], "no candidates"),
        (["evaluate", "absent"], "no folder"),
        (["export", "."], "exists already"),
    ],
)
def test_errors_go_to_stderr_with_a_failing_exit(run, arguments, message):
    code, value, errors = run(*arguments)
    assert (code, value) == (1, None) and message in errors


def test_train_reports_its_figures_and_its_model_is_listed(run, grammar):
    settings = flags(SMALL | {"max_tokens": 2000, "max_vocab": 5})
    code, facts, _ = run("train", grammar, "--name=mine", *settings, model=False)
    assert code == 0 and facts["vocab_size"] == 5
    assert facts["tokens_per_second"] == pytest.approx(facts["tokens"] / facts["seconds"])
    assert [entry["name"] for entry in run("models", model=False)[1]] == ["c2v-base", "mine"]
    assert c2v.load(facts["folder"]).fill(CASE) == c2v.load("mine").fill(CASE)


@pytest.mark.parametrize("name", ["vectors.txt", "vectors.bin"])
def test_gensim_loads_an_export_and_finds_the_same_neighbours(run, tiny, tmp_path, name):
    from gensim.models import KeyedVectors

    assert run("export", tmp_path / name)[0] == 0
    loaded = KeyedVectors.load_word2vec_format(tmp_path / name, binary=name.endswith("bin"))
    ours = {neighbour.word: neighbour.cosine for neighbour in tiny.similar("cat", 5)}
    assert dict(loaded.most_similar("cat", topn=5)) == pytest.approx(ours, abs=1e-4)


def test_projector_export_has_a_vector_for_each_word(run, tiny, tmp_path):
    run("export", tmp_path / "out", "--format=projector")
    header, *rows = (tmp_path / "out" / "metadata.tsv").read_text().splitlines()
    assert header == "word\tcount" and [row.split("\t")[0] for row in rows] == list(tiny._vocab.ids)
    assert np.loadtxt(tmp_path / "out" / "vectors.tsv", delimiter="\t").shape == (len(rows), 24)


def test_help_needs_no_torch_and_the_engine_no_app_libraries():
    script = (
        "import sys, c2v.cli; c2v.cli.parser(); print('torch' in sys.modules);"
        "import c2v.explore, c2v.evaluation; c2v.train;"
        "print({'streamlit', 'plotly', 'umap'} & set(sys.modules))"
    )
    assert start_python("-c", script).communicate()[0].split() == ["False", "set()"]
