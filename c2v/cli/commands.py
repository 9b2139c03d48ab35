"""What each command does. It returns its answer both as a JSON value and as text."""

import sys
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

import c2v
from c2v.cli import lines
from c2v.cli.output import Output, table
from c2v.cli.train import train as train
from c2v.errors import MAX_PROOFREAD_CHARACTERS, C2VError
from c2v.exercises import quiz as quizzes
from c2v.exercises.answer_keys import KeyKind
from c2v.progress import while_waiting
from c2v.readers import notices
from c2v.readers.choices import split_candidates
from c2v.results import Candidate, Results
from c2v.settings import Method


def fill(options: Namespace) -> Output:
    if options.method == Method.COSINE and options.prior != 1:
        raise C2VError("A cosine has no prior. Leave out --prior, or --method cosine.")
    model = c2v.load(options.model)

    def answer(text: str) -> Output:
        asked = (text, options.top_k, options.method, options.prior)
        return Output.of(
            model.fill(*asked, rerank=not options.plain, unfiltered=options.unfiltered)
        )

    if options.text is None and not options.file and sys.stdin.isatty():
        return lines.answer_prompted(answer, options.json)
    return lines.answer_given(options, answer)


def score(options: Namespace) -> Output:
    model = c2v.load(options.model)

    def rank(text: str, candidates: list[str]) -> Results[Candidate]:
        if not candidates:
            raise C2VError('There are no candidates. Add some, as in: "I ate []." pizza soup')
        return model.score(text, candidates, options.method)

    return _rank_given(options, rank)


def substitutes(options: Namespace) -> Output:
    model = c2v.load(options.model)

    def rank(text: str, candidates: list[str]) -> Results[Candidate]:
        top_k = (len(candidates) or 10) if options.top_k is None else options.top_k
        if options.opposites and (candidates or options.plain):
            raise C2VError("Opposites come from the thesaurus. Give no candidates, and no --plain.")
        if options.opposites:
            return model.opposites(text, top_k, unfiltered=options.unfiltered)
        ranked = model.substitutes(
            text,
            candidates or None,
            top_k,
            thesaurus=not options.plain,
            unfiltered=options.unfiltered,
        )
        del ranked[top_k:]
        return ranked

    return _rank_given(options, rank)


def _rank_given(options: Namespace, rank: Callable[[str, list[str]], Results[Candidate]]) -> Output:
    """Rank the candidates of the command line, or those that a line lists after a tab."""
    given = options.candidates
    if options.file and options.text:  # with a file, every argument is a candidate
        given = [options.text, *given]
        options.text = None

    def answer(line: str) -> Output:
        text, _, own = line.partition("\t") if options.text in (None, "-") else (line, "", "")
        return Output.of(rank(text, split_candidates(own) or given))

    return lines.answer_given(options, answer)


def quiz(options: Namespace) -> Output:
    path = Path(options.file)
    with path.open("rb") as file:
        content = file.read(quizzes.MAX_BYTES + 1)  # enough to refuse a larger one
    with notices.collected() as notes:
        kind = KeyKind(options.key) if options.key else None
        paper = quizzes.load(
            path.name, content, kind, options.encoding, options.key_column, options.sheet
        )
    if paper.rival_key:
        notes.append(f"{paper.reading} For that, add --key {paper.rival_key}.")

    from c2v.exercises import marking  # after the reading, so that a refusal is quick

    model = c2v.load(options.model)
    with while_waiting("Marking") as update:
        marked, unmarked = marking.mark(model, paper.questions, options.method, update)
    problems = sorted(paper.problems + unmarked)
    accuracy = marking.accuracy(marked)
    questions = Results(marked).to_dicts()
    facts = {
        "accuracy": accuracy,
        "questions": questions,
        "problems": [problem._asdict() for problem in problems],
        "key": paper.key,
        "key_column": paper.key_column,
        "notes": notes,
    }
    columns = ("row", "best", "answer", "correct", "sentence", "advice")
    doubtful_first = sorted(questions, key=lambda row: not row["advice"])
    summary = [
        table([{name: row[name] for name in columns} for row in doubtful_first]),
        "",
        paper.reading,
    ]
    if accuracy is not None:
        summary.append(f"Accuracy: {accuracy:.1%} ({marking.tally(marked)})")
    messages = [f"row {row}: {message}" for row, message in problems]
    return Output(facts, "\n".join(summary).strip(), messages, notes)


def exercise(options: Namespace) -> Output:
    text = lines.document(options.file, options.encoding)
    asked = (c2v.load(options.model), text, options.kind, options.count)
    named = {name: getattr(options, name) for name in ("level", "seed", "title", "version")}
    words = split_candidates(options.words)
    with while_waiting("Choosing gaps") as update:
        sheet = c2v.exercise(*asked, words=words, **named, on_progress=update)
    if options.output:
        sheet.save(options.output)
    facts = {"questions": sheet.questions.to_dicts(), "bank": sheet.bank, "note": sheet.note}
    return Output(facts, str(sheet) if sheet.gaps else "", notes=[sheet.note] if sheet.note else [])


def proofread(options: Namespace) -> Output:
    if options.file and options.text:
        raise C2VError("There is both a text and --file. Give one of them.")
    text = options.text
    if text in (None, "-"):
        text = lines.document(options.file, options.encoding, MAX_PROOFREAD_CHARACTERS)
    model = c2v.load(options.model)
    with while_waiting("Proofreading") as update:
        rows = model.corrections(text, on_progress=update).to_dicts()
    shown = table(
        [row | {"offer": "(leave it out)"} if row["offer"] == "" else row for row in rows]
    )
    return Output(rows, shown or "Nothing looks wrong.")


def embed(options: Namespace) -> Output:
    texts = [text for text in options.texts if text != "-"]
    if options.file or not texts or "-" in options.texts:
        texts += [line for _, line in lines.read(options.file, options.encoding)]
    model = c2v.load(options.model)
    with while_waiting("Embedding") as update:
        vectors = model.embed(texts, on_progress=update).tolist()
    return Output(vectors, "\n".join(" ".join(f"{x:.6g}" for x in row) for row in vectors))


def similar(options: Namespace) -> Output:
    model = c2v.load(options.model)
    return Output.of(model.similar(options.word, options.top_k, unfiltered=options.unfiltered))


def senses(options: Namespace) -> Output:
    from c2v import explore

    with while_waiting("Reading") as update:
        text = explore.Passages.read(
            options.files, options.column, encoding=options.encoding, on_progress=update
        )
    asked = (c2v.load(options.model), options.word, text, options.by, options.count)
    with while_waiting("Finding senses") as update:
        found = explore.compare(*asked, on_progress=update)
    counts: dict[str, dict[str, int]] = {}
    for share in found.shares:
        counts.setdefault(share.sense, {})[share.group] = share.count
    each = [{"name": name, "counts": by_group} for name, by_group in counts.items()]
    facts = {"senses": each, "change": found.change, "p_value": found.p_value}
    verdict = f"\n\n{found.verdict()}" if options.by else ""
    return Output(facts, table(found.shares.to_dicts()) + verdict)


def evaluate(options: Namespace) -> Output:
    model = c2v.load(options.model)
    if options.baseline or options.window is not None or options.plain:
        model = model.baseline(options.window, not options.plain)
    own = {"text": options.text, "column": options.column, "encoding": options.encoding}
    figures = Output.of(c2v.evaluate(model, options.folder, options.tasks, options.part, **own))
    if options.text:
        return figures
    return Output(figures.value, figures.text, problems=figures.notes)  # tasks with faulty files


def export(options: Namespace) -> Output:
    from c2v.explore.export import write_network, write_word_vectors

    model, path = c2v.load(options.model), Path(options.output)
    if (options.format or path.suffix.lower().lstrip(".")) == "onnx":
        facts = write_network(model, path)
        return Output(
            facts, f"Wrote the network to {path}, and its words to {facts['words_path']}."
        )
    facts = write_word_vectors(model, path, options.format)
    return Output(facts, f"Wrote {facts['words']:,} vectors to {facts['path']}.")


def models(options: Namespace) -> Output:
    from c2v import catalogue

    rows = Results(catalogue.entries()).to_dicts()
    columns = ("name", "source", "vocab_size", "megabytes", "problem")
    return Output(rows, table([{key: row[key] for key in columns} for row in rows]))


def app(options: Namespace) -> Output:
    from c2v.cli import server

    server.serve(options.address, options.port, options.json)
