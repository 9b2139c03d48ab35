"""Score: how well given words fit."""

from c2v.ui import chosen, inputs, shell
from c2v.ui.score import batch, candidates, proofread, substitutes

VIEWS = {
    "Candidates": candidates.view,
    "Substitutes": substitutes.view,
    "Proofread": proofread.view,
    "Batch": batch.view,
}

shell.begin("Score words", "Rank your own candidates, find substitutes, or check a whole page.")
model = shell.model()
view = VIEWS[inputs.tabs("View", VIEWS, "task")]
if view in (candidates.view, substitutes.view):
    chosen.as_typed(lambda: view(model))
else:
    view(model)
