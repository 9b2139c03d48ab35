"""The Train page's form: a text, the settings, what was read, and the button."""

import dataclasses
import itertools
import re
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import streamlit as st

from c2v.checkpoint import Checkpoint
from c2v.errors import MAX_UNPACKED_BYTES, MAX_UPLOAD_BYTES, C2VError
from c2v.readers import samples
from c2v.sampler import AliasSampler
from c2v.settings import INHERITED, PRESETS, Settings
from c2v.store import names
from c2v.training import jobs, planning
from c2v.training.preparation import Corpus, Source, prepare
from c2v.ui import charts, inputs, shell, show
from c2v.ui.memo import Memo
from c2v.vocab import FIRST_WORD, Vocab

_SAMPLE = "State of the Union speeches"
_NOTHING = "(nothing)"
_PRESETS = {
    "tiny": "A small model that learns something in under a minute.",
    "base": "The bundled model's shape and settings. It needs millions of words.",
    "paper": "The paper's sizes and loss. It is slow on a laptop.",
}
_LIVE_VALIDATIONS = 12  # enough for a curve, and for the probes' answers to change
_OVERHEAD_SECONDS, _OVERHEAD_SHARE = 8, 0.15  # the job's start, validations, and the baseline
_DRAWS = 20_000
_estimates: Memo[float] = Memo(32)

Text = dict[str, bytes] | None  # files by name, or the sample


def form() -> None:
    left, right = st.columns(2, gap="large")
    with left, show.errors():
        text, column = _text()
        preset = st.segmented_control("Preset", PRESETS, default="tiny", required=True) or "tiny"
        st.caption(_PRESETS[preset])
        start_name = st.selectbox(
            "Start from",
            [_NOTHING, *names.models()],
            help="A model that you continue keeps its shape, and your text's new words join it.",
        )
        start = None if start_name == _NOTHING else shell.load(start_name)._saved
        settings = _settings(preset, start)
    with right, show.errors():
        if text == {}:
            st.info("Add some text, and you will see here what was read.")
            return
        corpus = _corpus(text, column, settings, start)
        _summary(corpus, settings)
        free = (f"my-model-{n}" for n in itertools.count(1) if not names.is_taken(f"my-model-{n}"))
        suggested = next(free)
        name = st.text_input("Name", placeholder=suggested, key="run_name").strip() or suggested
        if st.button("Start training", type="primary", icon=":material/play_arrow:"):
            sources = [Source(Path(file)) for file in text or [_SAMPLE]]
            run = planning.create(
                name,
                sources,
                corpus,
                settings,
                start=(start_name, start) if start else None,
                workers=1,
                min_validations=_LIVE_VALIDATIONS,
            )
            jobs.start(run)
            shell.go("train", show="Runs", run=run.name)
    with left:
        _noise(corpus.vocab, settings)


def _text() -> tuple[Text, str | None]:
    ways = ["Sample", "Upload", "Paste"]
    way = st.segmented_control(
        "Text", ways, default=ways[0], required=True, key="way", **inputs.LINKED
    )
    if way == "Upload":
        files, column = inputs.text_files("training_files")
        text: dict[str, bytes] = {}
        for file in files:
            name = re.sub(r"[^\w. -]", "_", file.name)[-50:].lstrip(".")
            text[f"{len(text)} {name}" if name in text else name] = file.getvalue()
        return text, column
    if way == "Paste":
        pasted = st.text_area(
            "At least 1,000 tokens: about three pages", key="pasted", **inputs.KEPT
        )
        if len(content := pasted.encode(errors="replace")) > MAX_UPLOAD_BYTES:
            raise C2VError(
                f"The text is past the limit of {MAX_UPLOAD_BYTES // 2**20} MB. Use less."
            )
        return {"pasted.txt": content} if pasted.strip() else {}, None
    st.caption(f"The {_SAMPLE} of the US presidents, from 1790 on. They are in the public domain.")
    return None, None


def _settings(preset: str, start: Checkpoint | None) -> Settings:
    usual, changes = planning.settings_for(preset, start, {}), {}
    with st.expander("All settings"):
        columns = itertools.cycle(st.columns(2))
        for field, column in zip(dataclasses.fields(Settings), columns, strict=False):
            value, label = getattr(usual, field.name), field.name.replace("_", " ").capitalize()
            options: dict[str, Any] = {
                "key": f"{field.name}_{preset}_{start and start.checksum}",
                "help": field.metadata["about"],
                "disabled": bool(start) and field.name in INHERITED,
            }
            if choices := field.metadata.get("choices"):
                chosen = column.selectbox(label, choices, choices.index(value), **options)
            else:
                options |= {"format": "%g", "step": value / 2 or 0.1} if field.type is float else {}
                chosen = column.number_input(label, value=value, **options)
            if chosen != value:
                changes[field.name] = chosen
    # The form shows both limits, so changing one must not clear the other.
    limits = {"epochs": usual.epochs, "max_tokens": usual.max_tokens}
    return planning.settings_for(preset, start, limits | changes)


def _corpus(text: Text, column: str | None, settings: Settings, start: Checkpoint | None) -> Corpus:
    content = text and [(name, hash(data)) for name, data in text.items()]
    key = (content, column, settings.max_vocab, settings.min_count, start and start.checksum)
    corpus: Corpus | None
    for_key, corpus = st.session_state.get("_corpus", (None, None))
    if corpus and for_key == key and corpus.folder.exists():
        return corpus
    with tempfile.TemporaryDirectory() as folder, st.spinner("Reading the text", show_time=True):
        for name, data in (text or {}).items():
            (Path(folder) / name).write_bytes(data)
        paths = [Path(folder) / name for name in text] if text else [samples.speeches()]
        sources = [Source(path, column=column) for path in paths]
        old = start.vocab if start else None
        corpus = prepare(sources, settings, old, max_bytes=MAX_UNPACKED_BYTES)
    st.session_state["_corpus"] = (key, corpus)
    return corpus


def _summary(corpus: Corpus, settings: Settings) -> None:
    seconds = _estimates.get(
        (corpus.folder, settings), lambda: planning.expected_seconds(corpus, settings)
    )
    expected = _OVERHEAD_SECONDS + (1 + _OVERHEAD_SHARE) * seconds
    with st.container(border=True):
        st.markdown("**What was read**")
        with st.container(horizontal=True, gap="medium"):
            st.metric("Sentences", f"{corpus.sentences:,}", width="content")
            st.metric("Tokens", f"{corpus.tokens:,}", width="content")
            st.metric("Vocabulary", f"{len(corpus.vocab.ids):,}", width="content")
            about = "The share of the text's tokens that are in the vocabulary."
            st.metric("Coverage", f"{corpus.coverage:.1%}", help=about, width="content")
            st.metric("Expected time", show.duration(expected), width="content")
        lines = "\n".join(" ".join(line) for line in corpus.first_lines[:4])
        st.code(lines, language=None)


@st.fragment
def _noise(vocab: Vocab, settings: Settings) -> None:
    with st.expander("The noise words"):
        st.caption(
            "The model learns by telling each real word from random ones, drawn in proportion to "
            "count to the power α. Try α here, and set it for a run under All settings."
        )
        alpha = st.slider("α", 0.0, 2.0, float(settings.alpha), 0.05)
        draws = AliasSampler(vocab.counts, alpha, settings.seed).draw(_DRAWS)
        by_count = np.argsort(-vocab.counts, kind="stable")[:-FIRST_WORD]
        starts = [start for start in (0, 10, 100, 1_000, 10_000) if start < len(by_count)]
        labels = [
            f"words {a + 1:,} to {b:,}" for a, b in itertools.pairwise([*starts, len(by_count)])
        ]
        drawn = np.bincount(draws, minlength=len(vocab)) / _DRAWS
        shares = {"the distribution": vocab.noise(alpha), f"{_DRAWS:,} real draws": drawn}
        series = {name: np.add.reduceat(s[by_count], starts).tolist() for name, s in shares.items()}
        charts.draw(charts.bars(labels, series, "share, from common words to rare", True), "noise")
        st.text("Drawn: " + " ".join(vocab.words[word] for word in draws[:20]))
