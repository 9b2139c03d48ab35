"""What each command does. It returns its answer both as a JSON value and as text."""

import dataclasses
import sys
from argparse import Namespace
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import c2v
from c2v.errors import C2VError, quoted
from c2v.evaluation.marking import split_candidates
from c2v.readers.files import read_text
from c2v.results import Results, shown
from c2v.settings import Settings
from c2v.training.runs import Run


class Output(NamedTuple):
    value: Any
    text: str
    problems: Sequence[str] = ()  # with lines of input: the other lines are still answered


def fill(options: Namespace) -> Output:
    model = c2v.load(options.model)

    def answer(text: str) -> Output:
        return _rows(model.fill(text, options.top_k, options.method, options.prior))

    return _answer_each(options.text, options.file, answer)


def score(options: Namespace) -> Output:
    model = c2v.load(options.model)
    given = options.candidates
    if options.file and options.text:  # with a file, every argument is a candidate
        options.text, given = None, [options.text, *given]

    def answer(line: str) -> Output:
        text, _, own = line.partition("\t") if options.text in (None, "-") else (line, "", "")
        if not (candidates := split_candidates(own) or given):
            raise C2VError('There are no candidates. Add some, as in: "I ate []." pizza soup')
        return _rows(model.score(text, candidates, options.method))

    return _answer_each(options.text, options.file, answer)


def embed(options: Namespace) -> Output:
    texts = [text for text in options.texts if text != "-"]
    if options.file or not texts:
        texts += [line for _, line in _lines(options.file)]
    vectors = c2v.load(options.model).embed(texts).tolist()
    return Output(vectors, "\n".join(" ".join(f"{x:.6g}" for x in row) for row in vectors))


def similar(options: Namespace) -> Output:
    return _rows(c2v.load(options.model).similar(options.word, options.top_k))


def train(options: Namespace) -> Output:
    passed_on = ["resume", "start_from", "warm_start", "column", "exclude", "workers", "device"]
    passed_on += [field.name for field in dataclasses.fields(Settings)]
    keywords = {k: getattr(options, k) for k in passed_on if getattr(options, k) is not None}
    weights = dict(map(_weight, options.weight or []))
    model = c2v.train(
        options.files, options.name, options.preset, weights=weights, progress=True, **keywords
    )
    run = Run.named(model.name)
    status = run.status()
    facts = {
        "name": run.name,
        "folder": str(run.model),
        "vocab_size": len(model._vocab.ids),
        "tokens": status.tokens,
        "seconds": status.seconds,
        "tokens_per_second": status.tokens_per_second,
        "validation_loss": model._saved.origin["validation_loss"],
        "frequency_loss": run.plan().frequency_loss,
    }
    return Output(facts, "\n".join(f"{key:<19}{shown(value)}" for key, value in facts.items()))


def _weight(typed: str) -> tuple[str, float]:
    pattern, _, number = typed.rpartition("=")
    try:
        return pattern, float(number)
    except ValueError as error:
        raise C2VError(f'{quoted(typed)} is not a weight. Write it as "novels*=0.5".') from error


def evaluate(options: Namespace) -> Output:
    from c2v.evaluation import tasks as evaluation

    model = c2v.load(options.model)
    if options.baseline or options.window or options.plain:
        model = model.baseline(options.window, not options.plain)
    folder = Path(options.folder)
    return _rows(evaluation.evaluate(model, folder, options.tasks, options.part, progress=True))


def export(options: Namespace) -> Output:
    from c2v.explore.export import write_word_vectors

    facts = write_word_vectors(c2v.load(options.model), Path(options.output), options.format)
    return Output(facts, f"Wrote {facts['words']:,} vectors to {facts['path']}.")


def models(options: Namespace) -> Output:
    from c2v import catalogue

    rows = Results(catalogue.entries()).to_dicts()
    columns = ("name", "source", "vocab_size", "megabytes", "problem")
    return Output(rows, _table([{key: row[key] for key in columns} for row in rows]))


def app(options: Namespace) -> Output:
    from c2v.cli import server

    server.serve(options.address, options.port, options.json)


def _rows(results: Results[Any]) -> Output:
    return Output(results.to_dicts(), _table(results.to_dicts()))


def _table(rows: Sequence[Mapping[str, Any]]) -> str:
    lines = [list(rows[0] if rows else []), *([*map(shown, row.values())] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)


def _lines(file: str | None) -> list[tuple[int, str]]:
    if file not in (None, "-"):
        text = read_text(Path(file or "").name, Path(file or "").read_bytes())
    elif sys.stdin.isatty():
        raise C2VError('There is no text. Give one, as in "I like [].", or --file, or a pipe.')
    else:
        text = read_text("stdin", sys.stdin.buffer.read())
    return [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]


def _answer_each(text: str | None, file: str | None, answer: Callable[[str], Output]) -> Output:
    if text is not None and text != "-":
        if file:
            raise C2VError("There is both a text and --file. Give one of them.")
        return answer(text)
    values, texts, problems = [], [], []
    for number, line in _lines(file):
        try:
            output = answer(line)
        except C2VError as error:
            values.append({"line": number, "text": line, "results": None, "error": str(error)})
            problems.append(f"line {number}: {error}")
        else:
            values.append({"line": number, "text": line, "results": output.value, "error": None})
            texts.append(f"{line}\n{output.text}")
    return Output(values, "\n\n".join(texts), problems)
