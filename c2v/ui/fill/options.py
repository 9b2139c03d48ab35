"""The Fill page's controls, folded away."""

from dataclasses import dataclass

import streamlit as st

from c2v.api import Model
from c2v.settings import Method
from c2v.ui import chosen, inputs


@dataclass(frozen=True)
class Options:
    top_k: int
    method: str
    prior: float
    rerank: bool
    unfiltered: bool

    def by_cosine(self, model: Model) -> bool:
        """Whether this model's answers are ranked by cosine, which is all that the baseline has."""
        return model.nearest_method(self.method) == Method.COSINE

    def ranking(self, model: Model) -> str:
        """Say which ranking is shown."""
        if Method.PROBABILITY not in model.methods:
            return "By cosine to the average of the words' vectors, in any order."
        if self.by_cosine(model):
            return (
                "By cosine: how closely a word's vector points the way of the context's, up to 1."
            )
        tilt = " Telling words are favoured." if self.prior < 1 and model.has_lstms else ""
        if self.rerank and model.reranks:
            return f"Re-ranked by how well the whole sentence reads.{tilt}"
        return f"By each word's probability in the blank, with no re-ranking.{tilt}"


def controls(model: Model) -> Options:
    """Draw the controls, and return what they choose."""
    by_cosine = chosen.link("method", Method.PROBABILITY.value) == Method.COSINE
    with st.popover("More", icon=":material/tune:"):
        top_k = inputs.number("Answers", (1, 30), 8, "top")
        telling = inputs.number(
            "From common to telling words",
            (0.0, 1.0),
            0.0,
            "telling",
            step=0.05,
            disabled=by_cosine,
            help="At 0 you get the likeliest words. At 1, those that this context raises most.",
        )
        method = inputs.one_of(
            "Rank by",
            [Method.PROBABILITY.value, Method.COSINE.value],
            "method",
            st.radio,
            horizontal=True,
            help="The paper ranks words by their cosine to the context, which ignores how "
            "common they are.",
        )
        plain = model.reranks and inputs.toggle(
            "Without re-ranking",
            "plain",
            disabled=by_cosine,
            help="c2v lowers words that the sentence already has, and reads the sentence again "
            "with each of the best answers in place. This turns both off.",
        )
        unfiltered = inputs.unfiltered()
    return Options(top_k, method, prior=1 - telling, rerank=not plain, unfiltered=unfiltered)
