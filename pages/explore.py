"""Explore: maps of contexts and words."""

from c2v.ui import exploring, inputs, sense_view, shell, show

VIEWS = {
    "Around a blank": exploring.around,
    "Senses of a word": sense_view.draw,
    "Words": exploring.words,
}

shell.begin(
    "Explore", "Contexts and words share one space. These maps flatten parts of it.", wide=True
)
model = shell.model()
view = VIEWS[inputs.view(list(VIEWS), "view")]
with show.errors():
    view(model)
