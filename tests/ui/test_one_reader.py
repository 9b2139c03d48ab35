"""Each kind of file gives the same text to each command and each page."""

import csv
import gzip
import io
import json

import pytest
from readers.making import epub, excel, pdf, word, zipped
from visiting import visit

import c2v
from c2v import C2VError, cli
from c2v.api import Model
from c2v.explore import thinning
from c2v.inference.codec import TextCodec
from c2v.training.preparing.lexicon import Lexicon

SENTENCES = [f"We sat on the bank at gate {number}, and ate our bread." for number in range(100)]
BODY = "".join(f"<p>{line}<i hidden>Key.</i></p>" for line in SENTENCES)
ROWS = [["id", "text"], *enumerate(SENTENCES)]
RECORDS = [{"id": number, "text": line} for number, line in enumerate(SENTENCES)]
CUES = "".join(f"\n1\n00:00:01,000 --> 00:00:02,000\n<i>{line}</i>\n" for line in SENTENCES)


def table(delimiter):
    csv.writer(buffer := io.StringIO(), delimiter=delimiter).writerows(ROWS)
    return buffer.getvalue()


FILES = {
    "a.txt": "\n".join(SENTENCES),
    "a.md": "---\ntitle: A\n---\n```\nrun()\n```\n"
    + "".join(f"- *{line}*\n" for line in SENTENCES),
    "a.html": BODY,
    "a.epub": epub(BODY),
    "a.docx": word(*SENTENCES),
    "a.pdf": pdf(SENTENCES[:50], SENTENCES[50:]),
    "a.srt": CUES,
    "a.vtt": f"WEBVTT\n{CUES}",
    "a.csv": table(";"),
    "a.tsv": table("\t"),
    "a.xlsx": excel(Texts=ROWS),
    "a.json": json.dumps({"rows": RECORDS}),
    "a.jsonl": "\n".join(map(json.dumps, RECORDS)),
    "a.zip": zipped({"a.html": BODY}),
    "a.csv.gz": gzip.compress(table(",").encode()),
}
COMMANDS = [
    *("exercise", "proofread --file", "senses bank", "train --name mine"),
    *("fill --file", "score word --file", "substitutes --file", "embed --file"),
]
PAGES = {
    "score": {"task": "Proofread"},
    "exercises": {},
    "explore": {"corpus": "Your own", "view": "Senses of a word"},
    "train": {"way": "Upload"},
}


@pytest.fixture
def files(tmp_path):
    for name, content in FILES.items():
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return [tmp_path / name for name in FILES]


@pytest.fixture
def given(monkeypatch, bundled):
    """The texts that reach the tokeniser, to be answered or, in training, learned from."""
    texts = []

    def spy(owner, name, text_of):
        def stop(*arguments, **_):
            texts.append(text_of(*arguments))
            raise C2VError("That will do.")

        monkeypatch.setattr(owner, name, stop)

    monkeypatch.setattr(c2v, "load", lambda name=None: bundled)
    monkeypatch.setattr("c2v.backend.batching.cores", lambda: 1)  # so that lines come in order
    spy(TextCodec, "sentences", lambda codec, text, *limit: text)
    spy(TextCodec, "parse_known", lambda codec, text: text)
    spy(Model, "embed", lambda model, lines: " ".join(lines))
    spy(thinning, "within_limit", lambda paragraphs: " ".join(one.text for one in paragraphs))
    spy(Lexicon, "sentences", lambda lexicon, block: block)
    return texts


@pytest.mark.parametrize("command", COMMANDS)
def test_command_reads_the_same_text_in_each_kind_of_file(command, files, given):
    for file in files:
        given.clear()
        assert cli.main([*command.split(), str(file)]) == 1
        assert " ".join(given).split() == " ".join(SENTENCES).split(), file.name


@pytest.mark.parametrize("page", PAGES)
def test_page_reads_the_same_text_in_each_kind_of_file(page, files, given):
    app = visit(page, **PAGES[page])
    for file in files:
        app.file_uploader[0].clear().run()
        given.clear()
        app.file_uploader[0].set_value([(file.name, file.read_bytes(), "text/plain")]).run()
        assert given[-1].split() == " ".join(SENTENCES).split(), file.name


@pytest.mark.parametrize("name", ["a.txt", "a.tsv", "a.csv"])
def test_list_of_questions_keeps_its_lines_and_their_numbers(name, tmp_path, capsys):
    lines = ["she poured the [] into\twine, chairs", "", "the river [] was muddy.\tbank, idea"]
    (tmp_path / name).write_text("\n".join(lines))
    assert cli.main(["score", "--json", "--file", str(tmp_path / name)]) == 0
    rows = json.loads(capsys.readouterr().out)
    assert [(row["line"], row["text"]) for row in rows] == [(1, lines[0]), (3, lines[2])]


def test_places_of_flags_in_a_plain_file_are_those_of_its_characters(tmp_path, capsys):
    text = "\n  A Title\n\n\nIt rained.  \nI did not recieve it.\n"
    (tmp_path / "a.txt").write_text(text)
    assert cli.main(["proofread", "--json", "--file", str(tmp_path / "a.txt")]) == 0
    (flag,) = json.loads(capsys.readouterr().out)
    assert text[flag["start"] : flag["end"]] == "recieve"
