"""Fit the leads that Exercises and quiz advice ask of a key, and print them.

An option is taken for wrong if the key leads it by enough. The tuning blanks list every answer
that fits, so they show by how much a key can lead a word that is right. Each threshold is the lead
under which a set share of those other right answers stay. Advice also asks for a lift, which a set
share of them reach: by how much a word is likelier in the slot than in text at large.

Usage: python -m benchmarks.leads [MODEL]
"""

import sys

import numpy as np
from numpy.typing import ArrayLike

import c2v
from c2v.exercises import lexicon
from c2v.exercises.options import leads, misfits
from c2v.text.english import everyday

# The shares for a small word's leads in the slot and in the sentence, and a content word's misfit.
LEVELS = {"easy": (0.97, 0.98, 0.996), "medium": (0.94, 0.96, 0.989), "hard": (0.84, 0.91, 0.973)}
# The share that are further from the key than the options of a gap may be, on average.
FURTHEST = {"medium": 0.73, "hard": 0.8}
# The shares that pass each test of the advice. They are set to doubt 13.5% of TOEIC's tuning half.
ADVICE = {"lead": 0.72, "lift": 0.48}


def fit(model: c2v.Model) -> dict[str, dict[str, float]]:
    engine = model.engine.quick
    known = lexicon.of(engine)
    in_slot, in_sentence, lifts, refusals, cosines = [], [], [], [], []
    for sentence, (key, *others) in everyday.blanks("tune"):
        if key not in model:
            continue
        others = list(filter(model.vocab.knows, others))
        query = model.codec.query(sentence)
        slot_leads, sentence_leads = leads(engine, query, key, others)
        in_slot += list(slot_leads)
        in_sentence += list(sentence_leads)
        ids = model.vocab.encode(others)
        own_lifts = engine.slot_scores([query])[0, ids] - model.vocab.log_shares[ids]
        lifts += list(own_lifts)
        cosines += list(known.vectors_of(others) @ known.vectors_of([key])[0])
        refusals += list(misfits(engine, query, key, others, own_lifts))

    def under(measured: ArrayLike, share: float) -> float:
        return round(float(np.quantile(np.array(measured), share)), 1)

    fitted = {
        level: {
            "in_slot": under(in_slot, first),
            "in_sentence": under(in_sentence, second),
            "misfit": under(refusals, third),
        }
        for level, (first, second, third) in LEVELS.items()
    }
    for level, share in FURTHEST.items():
        fitted[level]["furthest"] = round(float(np.quantile(cosines, share)), 2)
    fitted["advice"] = {
        "lead": under(in_sentence, ADVICE["lead"]),
        "lift": under(lifts, 1 - ADVICE["lift"]),
    }
    return fitted


if __name__ == "__main__":
    print(fit(c2v.load(*sys.argv[1:])))
