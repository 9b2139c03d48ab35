"""The New run view: a text, the settings, what was read, and the button."""

import itertools

import numpy as np
import streamlit as st

from c2v.errors import quoted
from c2v.inference.codec import TextCodec
from c2v.sampler import AliasSampler
from c2v.settings import PRESETS, Settings
from c2v.store import names
from c2v.training.running import jobs, planning
from c2v.ui import box, charts, chosen, inputs, shell, show
from c2v.ui.train import settings_form, starting, text_choice
from c2v.ui.train.text_choice import PreparedText
from c2v.vocab import Vocab

_NOTHING = "(nothing)"
_PRESETS = {
    "tiny": "A small model that learns something in about a minute.",
    "base": "A full-sized model, near the bundled one. It needs millions of words.",
    "paper": "The paper's sizes and loss. It is slow on a laptop.",
}
_DRAWS = 20_000
_DRAWS_SHOWN = 20
_BAND_STARTS = (0, 10, 100, 1_000, 10_000)  # places in the order of frequency


def form() -> None:
    """Draw the choices on the left, and on the right what they come to."""
    left, right = st.columns(2, gap="large")
    with left:
        text = None
        with st.container(), show.errors(stop=False):
            text = text_choice.choose()
        preset = inputs.tabs("Preset", PRESETS, "preset", labelled=True)
        st.caption(_PRESETS[preset])
        start_name = _start_name()
        with show.errors():
            start = None if start_name == _NOTHING else shell.load(start_name).checkpoint
            settings = settings_form.draw(preset, start_name, start)
    with right, show.errors():
        if not text:
            st.info("Add some text, and you will see here what was read.")
            return
        with st.container():
            reading = text_choice.read(text, settings, start)
        corpus = reading.corpus
        st.markdown(
            f"**What was read:** {corpus.sentences:,} sentences, with {corpus.tokens:,} tokens "
            f"(words and punctuation marks). The model will know {len(corpus.vocab.ids):,} "
            f"different ones, which cover {corpus.coverage:.1%} of the text."
        )
        device = starting.device()
        expected_time = st.empty()
        _start_button(reading, start_name, device)
        with left:
            _noise(corpus.vocab, settings)
        starting.expected_time(expected_time, corpus, settings, device)


def _start_name() -> str:
    options = [_NOTHING, *names.models()]
    if chosen.get("start_from", "") not in ("", *options):
        starting.drop_ticket()  # so a click on Start goes unheeded, rather than train from nothing
    gone = chosen.gone("start_from", options)
    about = "A model that you continue keeps most of what it knows, and gains your text's words."
    with st.container():
        name = inputs.one_of("Start from", options, "start_from", help=about)
        if gone:
            note = f"The model {quoted(gone)} has been deleted. Choose what to start from."
            st.warning(show.plain(note), icon=":material/link_off:")
    return name


def _start_button(reading: PreparedText, start_name: str, device: str) -> None:
    numbered = (f"my-model-{number}" for number in itertools.count(1))
    suggested = next(name for name in numbered if not names.is_taken(name))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        typed = box.draw("Name", "run_name", linked=False, labelled=True, placeholder=suggested)
        key = f"start-{starting.ticket()}"
        clicked = st.button("Start training", key, type="primary", icon=":material/play_arrow:")

    def start() -> dict[str, str]:
        run = planning.create(
            typed.strip() or suggested,
            reading.sources,
            reading.corpus,
            reading.settings,
            start=(start_name, reading.start) if reading.start else None,
            workers=1,
            min_validations=starting.LIVE_VALIDATIONS,
            device=device,
        )
        jobs.start(run)
        return {"show": "Runs", "run": run.name, "run_name": ""}

    if clicked:
        with show.errors(stop=False):
            starting.start_once(start)
    else:
        starting.renew_ticket()


@st.fragment
@show.errors(stop=False)
def _noise(vocab: Vocab, settings: Settings) -> None:
    """Draw the noise distribution of this text beside real draws from it."""
    icon = ":material/casino:"
    fold = st.expander("The noise words of this text", icon=icon, key="noise", on_change="rerun")
    if not fold.open:
        return
    with fold:
        st.caption(
            "Noise words are drawn in proportion to their count to the power α. Try α here, and "
            "set it for a run under All settings."
        )
        alpha = st.slider("α", 0.0, 2.0, float(settings.alpha), 0.05)
        draws = AliasSampler(vocab.counts, alpha, settings.seed).draw(_DRAWS)
        by_count = vocab.commonest
        starts = [start for start in _BAND_STARTS if start < len(by_count)]
        bands = itertools.pairwise([*starts, len(by_count)])
        labels = [f"words {first + 1:,} to {last:,}" for first, last in bands]
        drawn = np.bincount(draws, minlength=len(vocab)) / _DRAWS
        shares = {"the distribution": vocab.noise(alpha), f"{_DRAWS:,} real draws": drawn}
        series = {name: np.add.reduceat(s[by_count], starts).tolist() for name, s in shares.items()}
        axis = "share, from common words to rare"
        charts.draw(charts.bars(labels, series, axis, True), "noise_shares")
        codec = TextCodec(vocab)
        shown = draws[np.isin(draws, vocab.offensive, invert=True)][:_DRAWS_SHOWN]
        words = (codec.spelt(vocab.words[word]) for word in shown)
        st.text("Drawn: " + " · ".join(words))
