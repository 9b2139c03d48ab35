"""Train: a model of your own text."""

import streamlit as st

from c2v.training.runs import all_runs
from c2v.ui import inputs, new_run, shell, watching

shell.begin("Train a model", "Bring a text, and watch a model learn it.", wide=True)
if shell.read_only():
    st.info("Training is turned off on this server. Install c2v to train on your own machine.")
    st.stop()

if inputs.view(["New run", "Runs"], "show") == "New run":
    new_run.form()
elif runs := all_runs():
    watching.runs(runs)
else:
    st.info("There are no runs yet. Start one under New run.")
st.caption("Runs and their models are shared with everyone who uses this server.")
