"""A run's settings in three groups, each setting with its line of help."""

import dataclasses
from typing import Any

import streamlit as st

from c2v.checkpoint import Checkpoint
from c2v.settings import INHERITED, Settings
from c2v.training.running import planning
from c2v.ui import inputs, show

GROUPS = {
    "Model": (
        *("embed_size", "hidden_size", "target_size", "layers", "combine", "mlp_layers"),
        *("activation", "dropout", "max_vocab", "min_count"),
    ),
    "Noise": ("loss", "noise", "negatives", "shared_negatives", "alpha", "subsample"),
    "Schedule": (
        *("epochs", "max_tokens", "batch_tokens", "optimiser", "learning_rate", "table_rate"),
        *("start_share", "keep", "seed"),
    ),
}
_ABOUT = {
    "Model": "The size and shape of the network, and the words that it knows.",
    "Noise": "The model learns by telling each true word from wrong ones, drawn at random.",
    "Schedule": "How long it trains, and how fast.",
}
_FIELDS = {field.name: field for field in dataclasses.fields(Settings)}


def draw(preset: str, start_name: str, start: Checkpoint | None) -> Settings:
    """Draw the folded form, and return the preset with the visitor's changes."""
    usual = planning.settings_for(preset, start, {})
    changes = {}
    with st.expander("All settings", icon=":material/tune:"):
        if start:
            st.caption(
                "The settings in grey belong to the model that you continue. Raise its hidden size "
                "to widen it, or lower max vocab so that new words replace its least useful ones."
            )
        for tab, (group, names) in zip(st.tabs(list(GROUPS)), GROUPS.items(), strict=True):
            tab.caption(_ABOUT[group])
            grid = tab.grid(2, min_column_width=220)
            for name in names:
                value = getattr(usual, name)
                fixed = start is not None and name in INHERITED and name != "hidden_size"
                fixed |= start is None and name == "start_share"
                with grid.cell(), st.container(gap="xxsmall"):
                    chosen = _input(name, value, f"{name}_{preset}_{start_name}", fixed)
                    st.caption(show.plain(_FIELDS[name].metadata["about"]))
                if chosen != value and not fixed:
                    changes[name] = chosen
    # The form shows both limits, so changing one must not clear the other.
    limits = {"epochs": usual.epochs, "max_tokens": usual.max_tokens}
    return planning.settings_for(preset, start, limits | changes)


def _input(name: str, value: Any, key: str, fixed: bool) -> Any:
    field = _FIELDS[name]
    label = name.replace("_", " ").capitalize().replace("Mlp", "MLP")
    options: dict[str, Any] = {"key": key, "disabled": fixed, **inputs.KEPT}
    if choices := field.metadata.get("choices"):
        return st.selectbox(label, choices, choices.index(value), **options)
    if field.type is float:
        return st.number_input(
            label, value=float(value), step=value / 2 or 0.1, format="%g", **options
        )
    return st.number_input(label, value=value, **options)
