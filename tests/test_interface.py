"""What programs may rely on. `interface.txt` pins it."""

import contextlib
import dataclasses
import inspect
import io
import json
import re
import shlex
from pathlib import Path

import pytest
from toys import ROOT, SMALL, flags, grammar_text

import c2v
from c2v import catalogue, cli, explore, results
from c2v.evaluation import card, tasks
from c2v.exercises.sheet import Sheet

PINNED = (Path(__file__).parent / "interface.txt").read_text().splitlines()
LIBRARY = re.findall(r"(\w+)\(", (ROOT / "docs/library.md").read_text(encoding="utf-8"))
DOCS = [
    *sorted(ROOT.glob("*.md")),
    *sorted((ROOT / "docs").glob("*.md")),
    card.FOLDER / "README.md",
]


def arguments(function):
    parameters = inspect.signature(function).parameters.values()
    bare = [p.replace(annotation=p.empty) for p in parameters if p.name != "self"]
    return re.sub(r"<function .*? at \w+>", "...", str(inspect.Signature(bare)))


def methods(kind):
    for name, member in inspect.getmembers(kind, inspect.isroutine):
        if not name.startswith("_") and name in vars(kind):
            yield f"{kind.__name__}.{name}{arguments(member)}"


def help_of(*command):
    with contextlib.redirect_stdout(io.StringIO()) as printed, contextlib.suppress(SystemExit):
        cli.parser().parse_args([*command, "--help"])
    return printed.getvalue()


def interface():
    yield f"c2v: {' '.join(c2v.__all__)}"
    yield from (f"c2v.{name}{arguments(getattr(c2v, name))}" for name in c2v.__all__[2:])
    yield from (line for line in methods(c2v.Model) if line.split("(")[0][6:] in LIBRARY)
    yield from methods(results.Results)
    yield f"Sheet.save{arguments(Sheet.save)}"
    for name in explore.__all__:
        if inspect.isfunction(member := getattr(explore, name)):
            yield f"explore.{name}{arguments(member)}"
    yield from (*methods(explore.Index), f"Passages.read{arguments(explore.Passages.read)}")
    records = [kind for kind in vars(results).values() if dataclasses.is_dataclass(kind)]
    for kind in (*records, explore.Layout, tasks.Figure, catalogue.Entry):
        yield f"{kind.__name__}: {' '.join(field.name for field in dataclasses.fields(kind))}"
    for name in re.findall(r"(?m)^    (\w+)", help_of()):
        for flag, choices in re.findall(r"(?m)^  (--[\w-]+|[A-Z]+)( \{.*?\})?", help_of(name)):
            yield f"c2v {name} {flag}{choices}"
    yield from (f"page /{page.stem}" for page in sorted((ROOT / "pages").glob("*.py")))


def extends(offered, pinned):
    """Whether a line offers all that a pinned one did, with additions only at its end."""
    head = re.match(r"[^(:{]*", pinned)[0]
    if head != re.match(r"[^(:{]*", offered)[0]:
        return False
    old, new = (re.findall(r"[^\s,(){}]+", line[len(head) :]) for line in (pinned, offered))
    if "(" in pinned:  # keyword-only arguments may stand in any order
        cut = old.index("*") if "*" in old else len(old)
        added = new[cut:]
        required = [word for word in added if "=" not in word and "*" not in word]
        return new[:cut] == old[:cut] and set(old[cut:]) <= set(added) and not required
    return new[: len(old)] == old if ":" in pinned and head != "c2v" else set(old) <= set(new)


@pytest.mark.parametrize(
    ("offered", "kept"),
    [
        ("f(a, b=1, *, c=2, d=3)", True),
        ("f(a, b=2, *, c=2)", False),
        ("f(a, *, b=1, c=2)", False),
        ("f(a, b=1, *, c=2, d)", False),
        ("f(a, b=1)", False),
        ("g(a, b=1, *, c=2)", False),
    ],
)
def test_only_an_optional_addition_keeps_a_pinned_line(offered, kept):
    assert extends(offered, "f(a, b=1, *, c=2)") == kept


def test_everything_pinned_is_still_offered():
    offered = list(interface())
    assert [pin for pin in PINNED if not any(extends(line, pin) for line in offered)] == []


def test_everything_offered_is_pinned():
    assert [line for line in interface() if line not in PINNED] == []


def test_the_papers_modules_keep_their_places():
    from c2v.checkpoint import load, save
    from c2v.model import Context2Vec
    from c2v.sampler import AliasSampler
    from c2v.trainer import Trainer

    assert all(map(callable, (load, save, Context2Vec, AliasSampler, Trainer)))


def test_json_fields_of_the_other_commands_are_as_pinned(grammar, tmp_path, capsys):
    def fields(*words):
        assert cli.main([*map(str, words), "--json"]) == 0
        value = json.loads(capsys.readouterr().out)
        return " ".join(value[0] if isinstance(value, list) else value)

    assert fields("train", grammar, "--name=m", *flags(SMALL | {"max_tokens": 500})) == (
        "name folder vocab_size tokens seconds tokens_per_second validation_loss frequency_loss"
        " device kept_tokens start_loss start_general general verdict"
    )
    assert fields("export", tmp_path / "v.txt", "--model=m") == "path format words size"
    (tmp_path / "lines.txt").write_text("red []")
    assert (
        fields("fill", "--file", tmp_path / "lines.txt", "--model=m") == "line text results error"
    )


def anchors(doc):
    """As GitHub makes them of the headings."""
    headings = re.findall(r"(?m)^#+ (.*)", doc.read_text(encoding="utf-8"))
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("doc", DOCS, ids=lambda doc: str(doc.relative_to(ROOT)))
def test_examples_in_the_docs_run_and_links_lead_somewhere(doc, tmp_path, monkeypatch):
    """Python and `sh` blocks are run. A `console` block needs more, so only its flags are read."""
    monkeypatch.chdir(tmp_path)
    Path("my.txt").write_text(grammar_text(250) + "We sat on the bank. The bank lent money.\n" * 9)
    Path("sentences.txt").write_text("I like [].\n")
    text, namespace = doc.read_text(encoding="utf-8"), {}
    for language, code in re.findall(r"(?s)```(\w+)\n(.*?)```", text):
        if language == "python":
            exec(code, namespace)
        for line in re.findall(r"(?m)^c2v (.*)", code.replace("\\\n", " ")):
            words = shlex.split(line, comments=True)
            if language == "sh":
                assert cli.main(words) == 0, line
            else:
                cli.parser().parse_args(words)
    for link, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        target = doc.parent / link if link else doc
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), f"{link}#{anchor}"


def test_card_shows_the_evaluations_own_figures():
    assert card.results_table() in (card.FOLDER / "README.md").read_text(encoding="utf-8")
