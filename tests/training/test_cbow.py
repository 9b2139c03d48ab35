import random

import pytest

from c2v.readers.document import Source
from c2v.settings import Settings
from c2v.training.preparing.corpus import prepare
from c2v.training.running import cbow

TOPICS = ["cat dog fox owl hen", "red tan blue pink grey", "oak elm ash fir yew"]


@pytest.mark.parametrize("threads", [1, 3])
def test_cbow_learns_to_predict_a_word_from_those_around_it(tmp_path, monkeypatch, threads):
    monkeypatch.setattr(cbow, "SUBSAMPLE", 0)  # in so small a vocabulary, every word is frequent
    rng = random.Random(0)
    lines = (
        " ".join(rng.sample(rng.choice(TOPICS).split(), rng.randint(3, 5))) for _ in range(1500)
    )
    (tmp_path / "topics.txt").write_text(".\n".join(lines))
    settings = Settings(target_size=16)
    corpus = prepare([Source(tmp_path / "topics.txt")], settings)
    vectors, targets = cbow.cold_start(corpus, settings)
    assert max(cbow.train((vectors, targets), corpus, settings, threads)) == 1

    words = " ".join(TOPICS).split()
    ids = corpus.vocab.encode(words)
    for place, word in enumerate(words):
        topic = set(TOPICS[place // 5].split())
        context = vectors[corpus.vocab.encode(topic - {word})].mean(dim=0)
        assert words[(targets[ids] @ context).argmax()] == word
