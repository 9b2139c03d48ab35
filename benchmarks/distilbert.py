"""DistilBERT as a peer. Run alone, it prints its figures in the form of `c2v evaluate --json`.

It is measured as c2v is. A quiz takes a choice's probability in the masked blank, by the chain
rule if it has several pieces. Substitution masks the target, and ranks by each candidate's best
form that is one piece. Senses use the last layer's state at the masked target.

Usage: python -m benchmarks.distilbert EVAL_FOLDER
"""

import dataclasses
import json
import statistics
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
import transformers
from numpy.typing import NDArray
from torch import Tensor

from c2v.evaluation import datasets, everyday, measures, tasks
from c2v.evaluation.tasks import Figure
from c2v.inference.word_table import unit
from c2v.readers.quiz import Question
from c2v.text import blanks

NAME = "distilbert/distilbert-base-uncased"
_BATCH_TOKENS = 2048


class Peer:
    def __init__(self) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self.tokeniser = transformers.AutoTokenizer.from_pretrained(NAME)
        self.model = transformers.AutoModelForMaskedLM.from_pretrained(NAME).requires_grad_(False)

    def pieces(self, text: str) -> list[int]:
        return list(self.tokeniser(text, add_special_tokens=False)["input_ids"])

    def states(self, slots: Sequence[tuple[list[int], list[int]]]) -> Tensor:
        """The state at a mask between each pair of piece lists. Like lengths share a batch."""
        t = self.tokeniser
        rows = [[t.cls_token_id, *a, t.mask_token_id, *b, t.sep_token_id] for a, b in slots]
        order = sorted(range(len(rows)), key=lambda index: -len(rows[index]))
        states = torch.empty(len(rows), self.model.config.dim)
        while order:
            size = max(1, _BATCH_TOKENS // len(rows[order[0]]))
            batch, order = order[:size], order[size:]
            ids = torch.nn.utils.rnn.pad_sequence([torch.tensor(rows[i]) for i in batch], True)
            places = [1 + len(slots[index][0]) for index in batch]
            states[batch] = self.model.distilbert(ids, ids != 0)[0][range(len(batch)), places]
        return states

    def logs(self, states: Tensor) -> Tensor:
        """The head runs on the masked places alone, which is the fastest way to use it."""
        m = self.model
        logits: Tensor = m.vocab_projector(
            m.vocab_layer_norm(m.activation(m.vocab_transform(states)))
        )
        return logits.log_softmax(dim=1)

    def around(self, context: datasets.Context) -> tuple[list[int], list[int]]:
        before, after = context.words[: context.slot], context.words[context.slot + 1 :]
        return self.pieces(" ".join(before))[-250:], self.pieces(" ".join(after))[:250]


def quiz(peer: Peer, task: str, parts: dict[str, list[Question]]) -> Iterator[Figure]:
    right = {}
    for question in max(parts.values(), key=len):
        text = blanks.parse(question.sentence)
        before, after = (peer.pieces(blanks.unescape(side)) for side in text.pieces(text.slots))
        spellings = [peer.pieces(choice) for choice in question.choices]
        # A gap is the pieces already written, and how many are still masked after the next one.
        steps = [[(tuple(s[:k]), len(s) - k - 1) for k in range(len(s))] for s in spellings]
        gaps, mask = list(set().union(*steps)), peer.tokeniser.mask_token_id
        logs = peer.logs(peer.states([([*before, *a], [mask] * n + after) for a, n in gaps]))
        scores = [
            logs[[gaps.index(gap) for gap in own], spelling].sum()
            for own, spelling in zip(steps, spellings, strict=True)
        ]
        right[question.row] = question.choices[int(np.argmax(scores))] == question.answer
    for part, asked in parts.items():
        accuracy = _score([right[question.row] for question in asked])
        yield Figure(task, part, "accuracy by probability", accuracy, len(asked), 0)


def substitution(peer: Peer, task: str, part: str, path: Path) -> Figure:
    items, ids, gaps, unknown = datasets.substitution(path), peer.tokeniser.get_vocab(), [], 0
    for first in range(0, len(items), 512):
        batch = items[first : first + 512]
        logs = peer.logs(peer.states([peer.around(item.context) for item in batch])).numpy()
        for item, scores in zip(batch, logs, strict=True):
            forms = {word: tasks.inflected(word, item) for word in item.candidates}
            spellings = {word: [ids[f] for f in own if f in ids] for word, own in forms.items()}
            gaps.append(measures.gap(tasks.ranking(spellings, scores), item.gold))
            unknown += not all(spellings.get(word) for word in item.gold)
    return Figure(task, part, "GAP by probability", _score(gaps), len(items), unknown)


def senses(peer: Peer, folder: Path) -> Figure:
    def vectors(uses: list[datasets.SenseItem]) -> NDArray[np.float32]:
        return unit(peer.states([peer.around(use.context) for use in uses])).numpy()

    test, training = (datasets.senses(folder / f"EnglishLS.{part}") for part in ("test", "train"))
    accuracy = round(100 * tasks.sense_hits(test, training, vectors) / len(test), 2)
    return Figure("senses", "test", "accuracy by nearest context", accuracy, len(test), 0)


def everyday_blanks(peer: Peer) -> Iterator[Figure]:
    def best_words(sentence: str) -> list[str]:
        before, after = map(peer.pieces, sentence.split("[]"))
        top = peer.logs(peer.states([(before, after)]))[0].topk(everyday.TOP).indices
        return list(peer.tokeniser.convert_ids_to_tokens(top.tolist()))

    for task, file in everyday.FILES.items():
        items = everyday.blanks("test", [file])
        shares = everyday.shares_right(items, best_words)
        for measure, share in zip(("first answer", "top five"), shares, strict=True):
            yield Figure(task, "test", measure, _score([share]), len(items), 0)


def _score(values: Sequence[float]) -> float:
    return round(100 * statistics.fmean(values), 2)


def main(folder: Path) -> None:
    peer, lexsub = Peer(), folder / "lexsub"
    figures = [
        *quiz(peer, "completion", tasks.completion_parts(folder / "mscc/testing_data.csv", "test")),
        *quiz(peer, "toeic", tasks.toeic_parts(folder / "toeic/dev.csv", "test")),
        substitution(peer, "ls07", "test", lexsub / "lst_test.preprocessed"),
        substitution(peer, "coinco", "dev", lexsub / "coinco_dev.no_problematic.preprocessed"),
        senses(peer, folder / "senseval3"),
        *everyday_blanks(peer),
    ]
    print(json.dumps(list(map(dataclasses.asdict, figures)), indent=2))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
