"""The bundled model's results, as a small chart for each test."""

import streamlit as st

from c2v.evaluation import card
from c2v.ui import ranking

# A row of the card's table, and its title and meaning in plain words.
TESTS = {
    "Today's blanks, first answer": (
        "Today's English",
        "Right first time, in e-mails, bookings and the like.",
    ),
    "Everyday blanks, first answer": (
        "Everyday English",
        "Right first time, in a school textbook's sentences.",
    ),
    "Sayings and rhymes, first answer": (
        "Sayings and rhymes",
        "Right first time. This model has read most of them.",
    ),
    "Facts, first answer": (
        "Common knowledge",
        "Right first time. This model has read most of them.",
    ),
    "A clue in a neighbour, first answer": (
        "Reading around",
        "Right first time, when the clue is in another sentence.",
    ),
    "Sentence completion, default method": (
        "Multiple choice",
        "The right one of five words, in Sherlock Holmes.",
    ),
    "LS07 GAP, from the context alone": (
        "Finding substitutes",
        "Ranking replacements for a word as people do.",
    ),
    "Senseval-3, nearest context": (
        "Telling senses apart",
        "Uses of a word given the right sense.",
    ),
    "SimLex-999, Spearman": ("Word similarity", "Agreement with people on which words are alike."),
}
# A column of that table, and its name here.
_SYSTEMS = {
    "This model": "This model",
    "Its word2vec average": "word2vec average",
    card.QUOTED: "The original",
    "DistilBERT": "DistilBERT",
    "RoBERTa": "RoBERTa",
}


def draw() -> None:
    """Draw the charts, each on a scale of 0 to 100."""
    results = card.results()
    grid = st.grid(3, min_column_width=290, gap=("small", "large"))
    for number, (heading, (title, meaning)) in enumerate(TESTS.items()):
        rows = [
            ranking.Row(name, value, f"{value:.1f}")
            for system, name in _SYSTEMS.items()
            if (value := results[heading][system]) is not None
        ]
        with grid.cell(), st.container(gap="xxsmall"):
            st.markdown(f"**{title}**  \n:gray[:small[{meaning}]]")
            ranking.draw(rows, f"result_{number}", full=100, small=True)
    st.caption(
        "Out of 100; higher is better. The word2vec average is the paper's baseline, AWE, which "
        "ignores order. The original's figures are quoted. DistilBERT and RoBERTa are later, "
        "larger models."
    )
