"""How context2vec differs from CBOW and from a language model."""

import streamlit as st

from c2v.ui import show


def folded() -> None:
    with st.expander("CBOW, context2vec and language models", icon=":material/compare:"):
        left, right = st.columns(2, gap="large")
        with left:
            st.markdown("**CBOW** averages the words, so their order is lost.")
            show.drawing("cbow")
        with right:
            st.markdown("**context2vec** reads from each end, so order counts.")
            show.drawing("context2vec")
        st.markdown(
            "Both learn by pulling a context towards the word that really filled it, and away from "
            "random words. A **language model** has another job: it sees only the words so far, "
            "and gives the next one's probability, so it can write text. These two see both sides, "
            "and what they make is a vector that can be compared with words and other contexts."
        )
