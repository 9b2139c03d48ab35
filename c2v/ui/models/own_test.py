"""The card that sets models side by side on a visitor's own text."""

import functools
import re

import streamlit as st

from c2v.api import Model
from c2v.evaluation import own_text
from c2v.evaluation.tasks import baseline_of
from c2v.store import names, rivals
from c2v.text.blanks import unescape
from c2v.text.english import everyday
from c2v.text.english.everyday import TOP, Blank
from c2v.ui import inputs, ranking, shell, show, uploads
from c2v.ui.memo import Memo

Answers = dict[str, list[str]]  # a model's best words, by the sentence

_FLOOR = "Commonest words"
_SENTENCES_SHOWN = 10
_FAR_WORDS = re.compile(r"(?s)^.+\s(?=.{40,}(?<!\\)\[)")  # before the hidden word
_answers: Memo[Answers] = Memo(32)


def card() -> None:
    """Draw the choice of a text and of models, and then how each does."""
    about = "Words of your text are hidden, the same ones for every model, and each guesses them."
    with st.card("Test on your text", caption=about), show.errors(stop=False):
        left, right = st.columns(2, gap="large")
        with right:
            options = list(names.models() | rivals.added())
            usual = list(dict.fromkeys([shell.model_name(), names.BUNDLED]))
            chosen = st.multiselect("Models", options, usual, key="tested", **inputs.KEPT)
            st.caption("The first one's word2vec average joins them. You can add BERT above.")
        with left:
            if inputs.tabs("Text", ("Upload", "Paste"), "test_way") == "Upload":
                sources = uploads.sources("test_files")
            else:
                label = f"At least {own_text.LEAST_WORDS} words. Thousands tell more."
                sources = uploads.pasted_source(uploads.pasted_text(label, "test_pasted"))
        if sources and chosen:
            read = functools.partial(own_text.sentences, sources, uploads.budget())
            text = uploads.read(("test", *sources), read)
            models = list(map(shell.load, chosen))
            test = own_text.test(text, models)
            blanks = next(iter(test.parts.values()))
            st.caption(show.plain(f"{len(blanks):,} words are hidden. {test.note}"))
            _results([*models, baseline_of(models[0])], blanks)


def _results(models: list[Model], blanks: list[Blank]) -> None:
    answers = {}
    for model in models:
        with show.progress(show.plain(f"{model.name} is guessing")) as update:
            key = (model.fingerprint, *(blank.sentence for blank in blanks))
            guess = functools.partial(everyday.answers, blanks, model.best_words, update)
            answers[model.name] = _answers.get(key, guess)
    shares = {name: everyday.shares_right(blanks, own.__getitem__) for name, own in answers.items()}
    shares[_FLOOR] = everyday.floors(blanks)
    charts = {
        "Right at the first answer": {name: first for name, (first, _) in shares.items()},
        "Right in the top five": {name: five for name, (_, five) in shares.items()},
        "Unknown words": {
            one.name: everyday.unknown(blanks, one.__contains__) / len(blanks) for one in models
        },
    }
    grid = st.grid(3, min_column_width=290)
    for number, (title, chart) in enumerate(charts.items()):
        rows = [ranking.Row(name, share, f"{share:.1%}") for name, share in chart.items()]
        with grid.cell(), st.container(gap="xxsmall"):
            st.markdown(f"**{title}**")
            ranking.draw(rows, f"test_{number}", chosen=None, full=1, small=True)

    def difference(blank: Blank) -> tuple[int, int]:
        """The word2vec average differs from all, so it counts only against a single model."""
        (word,) = blank.answers
        lists = [own[blank.sentence] for own in answers.values()][: max(2, len(models) - 1)]
        ranks = [best.index(word) if word in best else TOP for best in lists]
        return max(ranks) - min(ranks), len(word)

    st.markdown("**Where they differ most**, with each one's first answer for the word in brackets")
    show.table(
        {"The sentence": unescape(_FAR_WORDS.sub("… ", blank.sentence))}
        | {name: "".join(own[blank.sentence][:1]) for name, own in answers.items()}
        for blank in sorted(blanks, key=difference, reverse=True)[:_SENTENCES_SHOWN]
    )
