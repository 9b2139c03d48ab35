"""What adapting the bundled model gains on a field, and what it costs on general English.

Usage: python -m benchmarks.adapting FIELD_TEXT UNSEEN_TEXT_OF_THAT_FIELD
"""

import os
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import c2v
from benchmarks.report import figure, finish
from c2v.evaluation.tasks import baseline_of
from c2v.readers import prose
from c2v.readers.document import Source
from c2v.text.english import everyday

# A run that takes no care to keep anything.
UNGUARDED: dict[str, Any] = {"start_share": 0, "epochs": 1, "shared_negatives": 512}
UNGUARDED |= {"learning_rate": 0.001, "table_rate": 0.07}


def field_loss(model: c2v.Model, start: c2v.Model, unseen: Path) -> float:
    """The mean loss of the words that both models know."""
    paragraphs = prose.paragraphs([Source(unseen)])
    sentences = [s.words for p in paragraphs for s in start.codec.tokeniser.sentences(p.text)]
    places = list(map(start.engine.known_places, sentences))
    return float(-np.concatenate(model.engine.fits(sentences, places)).mean())


def general(model: c2v.Model) -> dict[str, float]:
    """Right answers to the test part of c2v's blanks, out of 1."""
    blanks = everyday.blanks("test")
    by_cosine = partial(model.fill, top_k=1, method="cosine")
    return {
        "first answers": everyday.shares_right(blanks, model.best_words)[0],
        "by cosine": everyday.shares_right(blanks, lambda text: by_cosine(text)[0].words)[0],
        "the baseline's top five": everyday.shares_right(blanks, baseline_of(model).best_words)[1],
    }


def main(field: Path, unseen: Path) -> None:
    start = c2v.load()
    began = time.perf_counter()
    adapted = c2v.train(field, "adapted", start_from=start.name)
    figure("Seconds to adapt", time.perf_counter() - began)
    unguarded = c2v.train(field, "unguarded", start_from=start.name, **UNGUARDED)
    before, after, most = (field_loss(one, start, unseen) for one in (start, adapted, unguarded))
    figure("Gain on the field, in nats", before - after)
    figure("As a share of an unguarded run's", (before - after) / (before - most), at_least=0.9)
    had, has, lost = map(general, (start, adapted, unguarded))
    for (name, share), least in zip(had.items(), (0.9, 0.75, 0.75), strict=True):
        figure(f"General blanks, {name}, share kept", has[name] / share, at_least=least)
        figure("  unguarded", lost[name] / share)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["C2V_HOME"] = home
        main(Path(sys.argv[1]), Path(sys.argv[2]))
    finish()
