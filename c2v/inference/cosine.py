"""The paper's way to score: the cosine between a slot's context and a word's vector."""

from collections.abc import Sequence

import numpy as np

from c2v.backend.arrays import Floats, unit
from c2v.inference.encoder import Encoder
from c2v.inference.engine import Engine
from c2v.settings import Method
from c2v.text.sentence import Places, Query, Words


class CosineEngine(Engine):
    """The engine of any encoder whose contexts and words share one space."""

    methods = (Method.COSINE,)
    meaning_weight = 1.0
    encoder: Encoder

    def slot_scores(self, queries: Sequence[Query]) -> Floats:
        return self.encoder.targets.cosines(self.encoder.contexts(queries))

    def batch_fits(
        self, sentences: Sequence[Words], places: Sequence[Places], rough: bool
    ) -> Floats:
        contexts = self.encoder.encode(sentences, places)
        words = [s[place] for s, wanted in zip(sentences, places, strict=True) for place in wanted]
        return np.vecdot(unit(contexts), unit(self.encoder.word_vectors(words)))


def by_cosine(engine: Engine) -> Engine:
    """The engine that scores by the cosines of this one's vectors."""
    if not engine.calibrated:
        return engine
    return CosineEngine(engine.vocab, engine.fingerprint, engine.size, engine.encoder)
