"""Train: a model of your own text."""

import streamlit as st

from c2v.ui import hosting, inputs, shell, show
from c2v.ui.train import recording

shell.begin("Train a model", "Bring a text, and watch a model learn it.", picker=False)
if hosting.read_only():
    st.info(
        "Training is turned off for visitors to this server, since they would share their texts. "
        "Install c2v to train on your own machine. A host can turn it on with `C2V_READ_ONLY=0`."
    )
    recording.draw(plays_at_once=True)
    raise show.PageEnd

from c2v.ui.train import experiment_view, new_run, run_view  # noqa: E402 (they load PyTorch)

toolbar = st.container(horizontal=True, vertical_alignment="center")
with toolbar:
    view = inputs.tabs("View", ["New run", "Runs", "Experiments"], "show")
if view == "New run":
    recording.draw(plays_at_once=False)
    new_run.form()
elif view == "Runs":
    run_view.draw(toolbar)
else:
    experiment_view.draw(toolbar)
st.caption("Runs and their models are shared with everyone who uses this server.")
