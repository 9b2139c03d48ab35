"""Fit the leads that Exercises and quiz advice ask of a key, and print them.

An option is taken for wrong if the key leads it by enough. The tuning blanks list every answer
that fits, so they show by how much a key can lead a word that is right. Each threshold is the lead
under which a set share of those other right answers stay.

Usage: python -m benchmarks.leads [MODEL]
"""

import sys

import numpy as np
from numpy.typing import ArrayLike

import c2v
from c2v.exercises.options import leads
from c2v.text import english
from c2v.text.english import everyday

# The shares for the lead in the slot and in the sentence. An option must pass both.
LEVELS = {"easy": (0.97, 0.98), "medium": (0.94, 0.96), "hard": (0.84, 0.91)}
# Advice that caught more would doubt most sound questions too.
ADVICE = {"synonym": 0.84, "other": 0.49}


def fit(model: c2v.Model) -> dict[str, dict[str, float]]:
    engine = model.engine.quick
    in_slot, in_sentence, is_synonym = [], [], []
    for sentence, (key, *others) in everyday.blanks("tune"):
        if key not in model:
            continue
        others = list(filter(model.vocab.knows, others))
        slot_leads, sentence_leads = leads(engine, model.codec.query(sentence), key, others)
        in_slot += list(slot_leads)
        in_sentence += list(sentence_leads)
        is_synonym += [word in english.thesaurus(key).near for word in others]

    def under(measured: ArrayLike, share: float) -> float:
        return round(float(np.quantile(np.array(measured), share)), 1)

    fitted = {
        level: {"in_slot": under(in_slot, first), "in_sentence": under(in_sentence, second)}
        for level, (first, second) in LEVELS.items()
    }
    fitted["advice"] = {
        "synonym": under(np.compress(is_synonym, in_sentence), ADVICE["synonym"]),
        "other": under(np.compress(np.logical_not(is_synonym), in_sentence), ADVICE["other"]),
    }
    return fitted


if __name__ == "__main__":
    print(fit(c2v.load(*sys.argv[1:])))
