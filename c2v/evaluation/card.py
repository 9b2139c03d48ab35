"""The bundled model's card, and its table of results, made from the evaluations' own output."""

from typing import NamedTuple

from c2v.store import names, storage

FOLDER = storage.APP_FOLDER / "checkpoints" / names.BUNDLED
RESULTS_NOTE = (
    "Out of 100; higher is better. The two columns marked 20M are the fair test of the paper's "
    "claim: its method (negative sampling, a cold start, every word a target) with 256 hidden "
    "units, and the word2vec average (the paper's AWE), both from the same 20 million tokens. The "
    "original's figures are quoted second-hand, and the card says from where. The average weighs "
    "the five words on each side, which did best on the tuning parts. A dash means that the "
    "measure does not apply, or was not taken."
)
QUOTED = "The original (quoted)"

# A column's heading, and the file in `results/` that holds what `c2v evaluate --json` printed.
_SYSTEMS = {
    "This model": "model",
    "Its word2vec average": "awe",
    "The paper's method, 20M": "paper-method",
    "word2vec average, 20M": "paper-method-awe",
    "DistilBERT": "distilbert",
    "RoBERTa": "roberta",
}


class _Row(NamedTuple):
    task: str
    part: str
    measures: tuple[str, ...]  # a system's figure is the first of these that it has
    quoted: float | None = None


_BY_COSINE = ("accuracy by cosine",)
_BY_DEFAULT = ("accuracy by sentence", "accuracy by probability", *_BY_COSINE)
_FROM_CONTEXT = ("GAP by cosine", "GAP by probability")
_ALONE = ("first substitute, no thesaurus",)
_ROWS = {
    "Today's blanks, first answer": _Row("today", "test", ("first answer",)),
    "Today's blanks, top five": _Row("today", "test", ("top five",)),
    "Everyday blanks, first answer": _Row("everyday", "test", ("first answer",)),
    "Everyday blanks, top five": _Row("everyday", "test", ("top five",)),
    "Both, after an unrelated sentence": _Row("unrelated", "test", ("first answer",)),
    "Sayings and rhymes, first answer": _Row("sayings", "test", ("first answer",)),
    "Facts, first answer": _Row("facts", "test", ("first answer",)),
    "A clue in a neighbour, first answer": _Row("neighbours", "test", ("first answer",)),
    "TOEIC": _Row("toeic", "test", _BY_DEFAULT),
    "TOEIC, single words": _Row("toeic", "test, single words", _BY_DEFAULT),
    "TOEIC, with a phrase among the choices": _Row("toeic", "test, phrases", _BY_DEFAULT),
    "CLOTH": _Row("cloth", "all", _BY_DEFAULT),
    "Sentence completion, default method": _Row("completion", "test", _BY_DEFAULT),
    "Sentence completion, by cosine": _Row("completion", "test", _BY_COSINE, 64.0),
    "The same, all 1,040 questions": _Row("completion", "all", _BY_COSINE, 65.1),
    "LS07 GAP, from the context alone": _Row("ls07", "test", _FROM_CONTEXT, 55.8),
    "LS07 GAP, with the word's meaning too": _Row("ls07", "test", ("GAP as substitutes",)),
    "CoInCo GAP, from the context alone": _Row("coinco", "dev", _FROM_CONTEXT, 48.3),
    "LS07, first substitute, the model alone": _Row("ls07", "test", _ALONE),
    "LS07, first substitute, with the thesaurus": _Row("ls07", "test", ("first substitute",)),
    "CoInCo, first substitute, the model alone": _Row("coinco", "dev", _ALONE),
    "CoInCo, first substitute, with the thesaurus": _Row("coinco", "dev", ("first substitute",)),
    "Senseval-3, nearest context": _Row("senses", "test", ("accuracy by nearest context",), 72.8),
    "SimLex-999, Spearman": _Row("simlex", "all", ("Spearman",)),
    "DWUG, Spearman": _Row("dwug", "all", ("Spearman",)),
}


def results() -> dict[str, dict[str, float | None]]:
    """For each measure, every system's figure out of 100, or None where it has none."""
    table: dict[str, dict[str, float | None]] = {heading: {} for heading in _ROWS}
    for system, file in _SYSTEMS.items():
        figures = storage.read_json(FOLDER / "results" / f"{file}.json")
        values = {(f["task"], f["part"], f["measure"]): f["value"] for f in figures}
        for heading, row in _ROWS.items():
            keys = ((row.task, row.part, measure) for measure in row.measures)
            table[heading][system] = next((values[key] for key in keys if key in values), None)
    return {heading: table[heading] | {QUOTED: row.quoted} for heading, row in _ROWS.items()}


def results_table() -> str:
    """The results in Markdown."""
    lines = [["", *_SYSTEMS, QUOTED], ["---", *["---:"] * (len(_SYSTEMS) + 1)]]
    for heading, values in results().items():
        lines.append([heading, *("–" if v is None else f"{v:.1f}" for v in values.values())])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def text() -> str:
    """The card without its title and its results, for a page that shows those itself."""
    sections = (FOLDER / "README.md").read_text(encoding="utf-8").split("\n## ")[1:]
    return "".join(f"\n#### {section}" for section in sections if not section.startswith("Results"))
