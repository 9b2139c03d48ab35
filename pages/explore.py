"""Explore: maps of contexts and words."""

from c2v.ui import inputs, shell, show
from c2v.ui.explore import sense_view
from c2v.ui.explore import views as exploring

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
