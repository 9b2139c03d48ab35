import contextlib
import errno
import io
import json
import re
import sys

import numpy as np
import pytest
from toys import SMALL, flags, start_python
from tqdm import tqdm

import c2v
from c2v import cli
from c2v.cli import output
from c2v.results import Neighbour, Results

CASE = "red green [] cat."


@pytest.fixture
def run(capsys, tiny):
    def run(command, *arguments, model=True):
        chosen = ["--model", str(tiny.checkpoint.folder)] if model else []
        code = cli.main([command, *map(str, arguments), *chosen, "--json"])
        printed, errors = capsys.readouterr()
        return code, json.loads(printed or "null"), errors

    return run


def test_commands_give_the_librarys_answers(run, tiny):
    assert run("fill", CASE, "--top-k=1")[1][0]["sentence"] == "red green redcat cat."
    assert run("score", CASE, "zzz", "dog")[1] == tiny.score(CASE, ["zzz", "dog"]).to_dicts()
    assert run("similar", "cat")[1] == tiny.similar("cat").to_dicts()
    marked = "red green [redcat] cat."
    assert (
        run("substitutes", marked, "--top-k=2")[1] == tiny.substitutes(marked, None, 2).to_dicts()
    )
    assert run("substitutes", marked, "dog")[1] == tiny.substitutes(marked, ["dog"]).to_dicts()
    assert len(run("substitutes", marked, "dog", "cat", "--top-k=1")[1]) == 1
    assert run("embed", CASE, "[] fox")[1] == tiny.embed([CASE, "[] fox"]).tolist()


def test_evaluate_needs_no_folder_and_a_faulty_task_fails_it(run, monkeypatch):
    def evaluate(model, folder, *arguments, **options):
        figures = Results([Neighbour(str(folder), 1.0)])
        figures.note = "ls07 was not run"
        return figures

    monkeypatch.setattr("c2v.evaluation.tasks.evaluate", evaluate)
    code, rows, errors = run("evaluate", "--tasks", "everyday")
    assert code == 1 and rows[0]["word"] == "None" and "ls07 was not run" in errors


def test_plain_output_is_a_table(tiny, capsys):
    assert cli.main(["fill", CASE, "--model", str(tiny.checkpoint.folder)]) == 0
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
        (["substitutes", CASE], "word to replace"),
        (["quiz", "absent.csv"], "absent.csv"),
        (["evaluate", "absent"], "no folder"),
        (["export", "."], "exists already"),
        (["export", "v.zip"], "no .zip file"),
        (["export", "v.npy.gz"], "no .npy file"),
        (["export", "v.gz", "--format=projector"], "plain folder"),
        (["fill", CASE, "--method=cosine", "--prior=0.5"], "no prior"),
        (["evaluate", "--window=0"], "window is 0"),
    ],
)
def test_errors_go_to_stderr_with_a_failing_exit(run, arguments, message):
    code, value, errors = run(*arguments)
    assert (code, value) == (1, None) and message in errors


def test_train_names_what_it_skipped_and_its_model_is_listed(run, grammar, tmp_path):
    texts = tmp_path / "texts"
    texts.mkdir()
    (texts / "grammar.txt").write_bytes(grammar.read_bytes())
    (texts / "broken.pdf").write_bytes(b"%PDF-1.4")
    (texts / "photo.jpg").write_bytes(b"\xff\xd8")
    settings = flags(SMALL | {"max_tokens": 2000, "max_vocab": 5})
    code, facts, errors = run("train", texts, "--name=mine", *settings, model=False)
    assert errors.count("broken.pdf") == errors.count("photo.jpg") == 1
    assert code == 0 and facts["vocab_size"] == 5
    assert facts["tokens_per_second"] == pytest.approx(facts["tokens"] / facts["seconds"])
    assert [entry["name"] for entry in run("models", model=False)[1]] == ["c2v-base", "mine"]
    assert c2v.load(facts["folder"]).fill(CASE) == c2v.load("mine").fill(CASE)


@pytest.mark.parametrize("name", ["v.txt", "v.bin", "v.bin.gz", "v.txt.bz2", "v.xz"])
def test_gensim_loads_an_export_and_finds_the_same_neighbours(run, tiny, tmp_path, name):
    from gensim.models import KeyedVectors

    assert run("export", tmp_path / name)[0] == 0
    loaded = KeyedVectors.load_word2vec_format(tmp_path / name, binary="bin" in name)
    ours = {neighbour.word: neighbour.cosine for neighbour in tiny.similar("cat", 5)}
    assert dict(loaded.most_similar("cat", topn=5)) == pytest.approx(ours, abs=1e-4)


def test_projector_export_has_a_vector_for_each_word(run, tiny, tmp_path):
    run("export", tmp_path / "out", "--format=projector")
    header, *rows = (tmp_path / "out" / "metadata.tsv").read_text().splitlines()
    assert header == "word\tcount" and [row.split("\t")[0] for row in rows] == list(tiny.vocab.ids)
    assert np.loadtxt(tmp_path / "out" / "vectors.tsv", delimiter="\t").shape == (len(rows), 24)


def test_export_of_the_network_has_its_words_beside_it_and_replaces_nothing(run, tiny, tmp_path):
    code, facts, _ = run("export", tmp_path / "Net.ONNX")
    words = tmp_path / "Net.words.txt"
    assert code == 0 and (facts["format"], facts["words_path"]) == ("onnx", str(words))
    assert words.read_text().splitlines() == tiny.vocab.words
    (tmp_path / "Net.ONNX").unlink()
    for arguments, cause in (
        (["Net.onnx"], "exists already"),
        (["a.txt", "--format=onnx"], "End the name in .onnx"),
        (["a.onnx.gz"], "End the name in"),
        (["a.onnx", "--format=word2vec-text"], "End the name in .txt"),
    ):
        code, _, errors = run("export", tmp_path / arguments[0], *arguments[1:])
        assert code == 1 and cause in errors
    assert [path for path in tmp_path.iterdir() if path.is_file()] == [words]


@pytest.mark.parametrize(
    ("command", "content"),
    [
        (["fill", "--file"], f"{CASE}\n" * 3),
        (["embed", "--file"], CASE),
        (["proofread", "--file"], "red green redcat cat."),
        (["exercise"], "so, red green redcat cat. now, blue red bluefox fox."),
        (["senses", "cat"], "red green redcat cat."),
        (["quiz"], f"sentence,choices\n{CASE},redcat; bluecat\n"),
    ],
)
def test_long_command_shows_a_bar_in_a_terminal_alone(run, tmp_path, monkeypatch, command, content):
    path = tmp_path / ("quiz.csv" if command == ["quiz"] else "text.txt")
    path.write_text(content)
    at_once = {"delay": 0, "mininterval": 0}
    monkeypatch.setattr("c2v.progress.tqdm", lambda **options: tqdm(**options | at_once))
    assert "%|" not in run(*command, path)[2]
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    code, _, errors = run(*command, path)
    assert code == 0 and re.search(r"[1-9]\d*%\|", errors)


def test_help_and_the_engine_load_no_library_that_they_do_not_need():
    formats = {"chardet", "docx", "markdown_it", "openpyxl", "pypdfium2", "rjieba", "tinycss2"}
    script = (
        "import sys, c2v.cli; c2v.cli.parser().format_help();"
        f"print({formats | {'torch'}} & set(sys.modules));"
        "import c2v.explore, c2v.evaluation.tasks; c2v.train;"
        f"print({formats | {'streamlit', 'plotly', 'umap'}} & set(sys.modules))"
    )
    assert start_python("-c", script).communicate()[0].split() == ["set()", "set()"]


def test_plain_turns_the_reranking_off_and_a_note_goes_to_stderr(run, monkeypatch):
    def fill(*arguments, rerank, unfiltered):
        results = Results()
        results.note = f"rerank is {rerank}"
        return results

    monkeypatch.setattr(c2v.Model, "fill", fill)
    assert run("fill", CASE) == (0, [], "c2v: rerank is True\n")
    assert run("fill", CASE, "--plain") == (0, [], "c2v: rerank is False\n")


@pytest.mark.parametrize("ending", ["", "exit\nred []\n"])
def test_fill_prompts_in_a_terminal_and_outlives_a_bad_line(tiny, monkeypatch, capsys, ending):
    terminal = io.StringIO(f"no blank\n\n{CASE}\n{ending}")
    terminal.isatty = lambda: True
    monkeypatch.setattr("sys.stdin", terminal)
    assert cli.main(["fill", "--top-k=1", "--model", str(tiny.checkpoint.folder)]) == 0
    printed, errors = capsys.readouterr()
    assert [line.split()[0] for line in printed.split("\n") if line] == ["words", "redcat"]
    assert errors.count(">> ") == 4 and "no blank" in errors


def test_quiz_gives_its_accuracy_questions_and_problems(run, tmp_path):
    rows = [f"{CASE},dog,redcat,B", f"{CASE},dog,redcat,A", "no blank,dog,fox,A"]
    (tmp_path / "quiz.csv").write_text("\n".join(["sentence,A,B,answer", *rows]))
    code, facts, errors = run("quiz", tmp_path / "quiz.csv")
    assert (code, facts["accuracy"], facts["key"]) == (1, 0.5, "letter") and "row 4" in errors
    second = {"sentence": CASE, "choices": ["dog", "redcat"], "best": "redcat", "answer": "dog"}
    assert facts["questions"][1].items() >= second.items()
    assert [problem["row"] for problem in facts["problems"]] == [4]
    assert run("quiz", tmp_path / "quiz.csv", "--key=text")[1]["accuracy"] is None


def test_quiz_in_plain_text_says_how_its_key_was_read(tmp_path, capsys):
    (tmp_path / "quiz.csv").write_text("sentence,A,B,answer\nShe ate [] apple.,an,a,A")
    assert cli.main(["quiz", str(tmp_path / "quiz.csv")]) == 0
    printed, errors = capsys.readouterr()
    assert "read as letters" in printed and "100.0% (1 of 1 right)" in printed
    assert "--key text" in errors


@pytest.mark.parametrize("command", ["quiz", "fill", "score", "substitutes", "embed"])
def test_each_command_that_reads_a_file_takes_an_encoding(run, tmp_path, command):
    line = "red green [redcat] cat. 这是给学生们的练习题目。\tdog; fox"
    text = f"sentence\tchoices\n{line}" if command == "quiz" else line
    (tmp_path / "old.txt").write_text(text, encoding="gbk")
    file = [tmp_path / "old.txt"] if command == "quiz" else ["--file", tmp_path / "old.txt"]
    assert "--encoding" in run(command, *file)[2]
    code, _, errors = run(command, *file, "--encoding=gbk")
    assert code == 0 and "encoding" not in errors


def test_table_lines_up_with_chinese_characters_and_accents():
    rows = [{"word": word, "n": 1} for word in ["图书馆", "é", "e\u0301"]]
    assert output.table(rows).split("\n") == [
        "word    n",
        "图书馆  1",
        "é       1",
        "e\u0301       1",
    ]


@pytest.mark.parametrize(
    "arguments", [["train", "--help"], ["score", CASE, "苹果"], ["fill", "苹果"]]
)
def test_a_windows_console_takes_any_output(tiny, monkeypatch, arguments):
    console = io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True)
    monkeypatch.setattr("sys.stdout", console)
    monkeypatch.setattr("sys.stderr", console)
    with contextlib.suppress(SystemExit):
        cli.main([*arguments, f"--model={tiny.checkpoint.folder}"])
    assert (b"--epochs" if "--help" in arguments else rb"\u82f9") in console.buffer.getvalue()


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (OSError(errno.ENOSPC, "No space left on device"), "The disk is full"),
        (OSError("12 requested and 0 written"), "12 requested and 0 written"),
        (PermissionError(), "PermissionError"),
        (ZeroDivisionError("a bug"), "errors.log"),
    ],
)
def test_any_exception_gives_one_sentence(run, monkeypatch, home, error, message):
    def fail(name):
        raise error

    monkeypatch.setattr(c2v.api, "load", fail)
    code, _, errors = run("similar", "cat")
    assert code == 1 and message in errors and "None" not in errors and errors.count("\n") == 1
    if not isinstance(error, OSError):
        assert "in fail\n    raise error" in (home / "errors.log").read_text()


@pytest.mark.parametrize(("address", "open_to_all"), [("localhost", False), ("0.0.0.0", True)])
def test_app_lets_in_any_host_name_only_when_it_serves_a_network(monkeypatch, address, open_to_all):
    started = []
    monkeypatch.setattr("streamlit.web.cli.main", lambda flags, **_: started.extend(flags))
    with pytest.raises(SystemExit):
        cli.main(["app", "--address", address])
    assert ("--server.allowedHosts=*" in started) == open_to_all


def test_proofread_and_substitutes_give_the_librarys_answers(bundled, tmp_path, capsys):
    def run(*arguments):
        assert cli.main([*map(str, arguments), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    essay = "I dont like soup.\n\nWe walked in in the park."
    (tmp_path / "essay.txt").write_text(essay)
    found = run("proofread", "--file", tmp_path / "essay.txt")
    assert found == run("proofread", essay) == bundled.corrections(essay).to_dicts()
    assert [row["offer"] for row in found] == ["don't", ""]
    text = "I [love] it."
    assert run("substitutes", text, "--opposites") == bundled.opposites(text, 10).to_dicts()
    assert (
        run("substitutes", text, "--plain") == bundled.substitutes(text, thesaurus=False).to_dicts()
    )
