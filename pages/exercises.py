"""Exercises: from a teacher's text to a worksheet."""

import streamlit as st

from c2v.ui import shell
from c2v.ui.exercises import request, worksheet

shell.begin("Exercises", "Turn your own text into a gap-fill worksheet, and edit it as you like.")
model = shell.model()
controls, paper = st.columns([1, 2], gap="large")
with controls:
    asked = request.draw(model)
    if st.button("Check an old quiz", icon=":material/fact_check:", type="tertiary"):
        shell.go("score", task="Batch")
with paper:
    worksheet.draw(model, asked)
