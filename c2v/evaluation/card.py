"""The bundled model's card, and its table of results, made from the evaluations' own output."""

from c2v.store import names, storage

FOLDER = storage.APP_FOLDER / "checkpoints" / names.BUNDLED
RESULTS_NOTE = (
    "Out of 100; higher is better. The two columns marked 20M are the fair test of the paper's "
    "claim: its method (negative sampling, a cold start, every word a target) at this model's "
    "size, and AWE, both from the same 20 million tokens. The paper ranks by cosine. Its own "
    "figures are quoted second-hand, from models trained on two billion words (for completion, on "
    "the challenge's own novels), and its CoInCo figure is for the test part. AWE weighs the five "
    "words on each side, which did best on the tuning parts. A dash means that the measure does "
    "not apply, or was not reported."
)

# A column's heading, and the file in `results/` that holds what `c2v evaluate --json` printed.
_SYSTEMS = {
    "This model": "model",
    "Its AWE": "awe",
    "The paper's method, 20M": "paper-method",
    "AWE, 20M": "paper-method-awe",
    "DistilBERT": "distilbert",
}
# A row's heading, its task and part, the methods that may fill it, and the paper's figure.
_ROWS = (
    (
        "Sentence completion, default method",
        "completion",
        "test",
        "sentence probability cosine",
        None,
    ),
    ("Sentence completion, by cosine", "completion", "test", "cosine", 64.0),
    ("LS07 GAP, from the context alone", "ls07", "test", "cosine probability", 55.8),
    ("LS07 GAP, as substitutes are ranked", "ls07", "test", "substitutes", None),
    ("CoInCo GAP, from the context alone", "coinco", "dev", "cosine probability", 48.3),
    ("Senseval-3, nearest context", "senses", "test", "context", 72.8),
    ("SimLex-999, Spearman", "simlex", "all", "Spearman", None),
)


def results_table() -> str:
    """In Markdown."""
    systems = []
    for file in _SYSTEMS.values():
        figures = storage.read_json(FOLDER / "results" / f"{file}.json")
        systems.append(
            {(f["task"], f["part"], f["measure"].split()[-1]): f["value"] for f in figures}
        )
    lines = [["", *_SYSTEMS, "The paper (quoted)"], ["---", *["---:"] * (len(systems) + 1)]]
    for heading, task, part, methods, quoted in _ROWS:
        keys = [(task, part, method) for method in methods.split()]
        values = [next((system[k] for k in keys if k in system), None) for system in systems]
        cells = ("–" if value is None else f"{value:.1f}" for value in [*values, quoted])
        lines.append([heading, *cells])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def text() -> str:
    """The card without its title and its results, for a page that shows those itself."""
    sections = (FOLDER / "README.md").read_text(encoding="utf-8").split("\n## ")[1:]
    return "".join(f"\n#### {section}" for section in sections if not section.startswith("Results"))
