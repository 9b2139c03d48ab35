"""Score: how well given words fit."""

from c2v.ui import inputs, scoring, shell

VIEWS = {
    "Candidates": scoring.candidates,
    "Substitutes": scoring.substitutes,
    "Proofread": scoring.proofread,
    "Batch": scoring.batch,
}

shell.begin("Score words", "Rank your own candidates, find substitutes, or check a whole page.")
model = shell.model()
VIEWS[inputs.view(list(VIEWS), "task")](model)
