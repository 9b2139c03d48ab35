"""What preparing a corpus does with the sentences that the readers give it."""

import numpy as np
import pytest
from readers.making import TEXT

from c2v import C2VError
from c2v.backend.loader import batches
from c2v.readers.document import Source
from c2v.settings import Settings
from c2v.training.preparing.corpus import prepare


@pytest.fixture
def read(tmp_path):
    def read(name, content, **options):
        (tmp_path / name).write_bytes(content)
        return prepare([Source(tmp_path / name)], Settings(), **options)

    return read


def test_folder_is_read_at_any_depth_and_weights_repeat_a_source(tmp_path):
    (tmp_path / "texts" / "deep").mkdir(parents=True)
    (tmp_path / "texts" / "deep" / "a.txt").write_text(TEXT, encoding="utf-8")
    once, thrice = (prepare([Source(tmp_path / "texts", w)], Settings()) for w in (1, 3))
    assert once.sentences == 300 and thrice.epoch_tokens == 3 * once.epoch_tokens
    assert all(isinstance(group, np.memmap) for group in once.train.values())


def test_small_files_are_read_together_but_keep_their_own_sentences_and_weights(tmp_path):
    sources = []
    for number in range(400):
        path = tmp_path / f"{number}.txt"
        path.write_text("the light one" if number < 300 else "the heavy one")  # no full stop
        sources.append(Source(path, 1 if number < 300 else 5))
    reports = []
    corpus = prepare(sources, Settings(), on_progress=reports.append)
    counts = corpus.vocab.word_counts()
    assert (corpus.sentences, counts["light"], counts["heavy"]) == (400, 300, 500)
    assert reports == [900, 1200]


def test_other_scripts_keep_their_words(read):
    corpus = read("a.txt", "Река была мутной. Ο ποταμός ήταν θολός. नदी गंदी थी।\n".encode() * 100)
    assert {"река", "ποταμός", "नदी"} <= corpus.vocab.ids.keys() and corpus.sentences == 300


def test_overlong_sentence_is_cut_and_loses_no_token(read):
    corpus = read("a.txt", "".join(f"w{n} and so " for n in range(20_000)).encode())
    groups = [*corpus.train.values(), *corpus.held_out.values()]
    assert sum(group.size for group in groups) == 60_000 and max(corpus.train) <= 64


def test_excluded_sentences_are_left_out_whatever_their_punctuation(read, tmp_path):
    (tmp_path / "test-set.txt").write_text("a SECRET , word\n")
    text = (TEXT + "A secret word!\n" * 5).encode()
    corpus = read("a.txt", text, exclude=tmp_path / "test-set.txt")
    assert corpus.excluded == 5 and "secret" not in corpus.vocab.ids


def test_an_epoch_reads_each_sentence_once_shuffled_and_none_that_is_held_out(read):
    corpus = read("a.txt", "".join(f"n{n} n{n} a b.\n" for n in range(400)).encode())
    (train,), (held_out,) = corpus.train.values(), corpus.held_out.values()
    streams = [batches(corpus.train, 100, seed=0, rank=rank, workers=2) for rank in (0, 1)]
    seen = []
    while len(seen) < len(train):
        seen += [first for stream in streams for first in next(stream).ids[:, 0].tolist()]
    assert sorted(seen) == sorted(train[:, 0]) and seen != train[:, 0].tolist()
    assert len(held_out) and not set(seen) & set(held_out[:, 0])


def parts(corpus):
    """The numbers of the sentences that are trained on, and of those that are measured."""
    words = corpus.vocab.words
    return [
        sorted(words[row[0]] for group in part.values() for row in group)
        for part in (corpus.train, corpus.held_out)
    ]


def numbered(numbers):
    return "".join(f"N{n} n{n} is a sentence.\n" for n in numbers).encode()


def test_sentence_is_held_out_with_all_its_copies_wherever_it_stands(read):
    train, measured = parts(read("once.txt", numbered(range(2000))))
    assert len(measured) == pytest.approx(100, abs=30) and len(train + measured) == 2000
    twice = numbered(range(2000)) + numbered(range(2000)).upper().replace(b".", b"!")
    assert parts(read("twice.txt", twice)) == [sorted(2 * train), measured]
    shifted = parts(read("shifted.txt", numbered(range(7, 2000))))
    assert set(shifted[0]) <= set(train) and set(shifted[1]) <= set(measured)


def test_long_text_trains_on_no_sentence_that_a_part_of_it_is_measured_by(read):
    whole = read("whole.txt", numbered(range(45_000)))
    _, measured = parts(read("part.txt", numbered(range(2000))))
    assert not set(measured) & set(parts(whole)[0])
    assert whole.held_out_tokens == 6000


def test_every_release_and_process_holds_out_the_same_sentences(read):
    assert parts(read("a.txt", numbered(range(200))))[1][:4] == ["n119", "n143", "n149", "n153"]


def test_few_sentences_give_up_one_and_a_single_one_is_refused(read):
    train, measured = parts(read("two.txt", numbered([1, 2]) * 100))
    assert len(measured) == 1 and len(train) == 100 and measured[0] not in train
    with pytest.raises(C2VError, match="different sentences"):
        read("one.txt", numbered([1]) * 200)


def test_text_of_exactly_the_least_size_is_taken(read):
    assert read("a.txt", b"a b " * 500).tokens == 1_000


def test_text_of_one_token_less_is_refused(read):
    with pytest.raises(C2VError, match=r"999 tokens.*1,000"):
        read("a.txt", b"a b " * 499 + b"a")
