"""A toy grammar that a tiny model can learn, and quick ways to train on it."""

import itertools
import json
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import torch

import c2v

ROOT = Path(__file__).resolve().parents[1]
SMALL = {"embed_size": 16, "hidden_size": 24, "target_size": 24, "shared_negatives": 64}
COLOURS, ANIMALS = ("red", "green", "blue"), ("cat", "dog", "fox")
PIECES = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", ".", "'", "t", "do", "don"]
PIECES += [*COLOURS, *ANIMALS, *(f"##{animal}" for animal in ANIMALS)]
WHOLE_WORDS = [*COLOURS, *ANIMALS]
OPENINGS = ("so", "now", "but")


def grammar_cases():
    """The answer names the first colour and the animal, so it needs both sides and their order."""
    for (first, second), animal in itertools.product(itertools.permutations(COLOURS, 2), ANIMALS):
        yield f"{first} {second} [] {animal}.", first + animal


def grammar_text(sentences=1500):
    """Each case comes with several openings, so that one which is held out can still be learned."""
    cases = [sentence.replace("[]", answer) for sentence, answer in grammar_cases()]
    filled = 6 * cases + [f"{opening}, {case}" for opening in OPENINGS for case in cases]
    return "\n".join(random.Random(0).choices(filled, k=sentences)) + "\n"


def train_small(files, name="small", **changes):
    quick = {"max_tokens": 6000, "subsample": 0, "learning_rate": 0.01, "table_rate": 1.0}
    return c2v.train(files, name, "tiny", **SMALL | quick | changes)


def configured(model, folder, **entries):
    """A copy of a model, with these entries in its config.json."""
    shutil.copytree(model.checkpoint.folder, folder)
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | entries))
    return c2v.load(folder)


def assert_most(cases, holds, floor=0.8):
    """A floor on a model's quality. No one case must hold, so a better model passes too."""
    missed = [case for case in cases if not holds(*case)]
    assert len(missed) <= (1 - floor) * len(cases) + 1e-9, missed


def flags(settings):
    return [f"--{name.replace('_', '-')}={value}" for name, value in settings.items()]


def start_python(*arguments, **options):
    env = os.environ | {"PYTHONPATH": str(ROOT)}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, *map(str, arguments)], env=env, **pipes | options)


def pretend_gpus(monkeypatch, *capabilities, gigabytes=8):
    """Have PyTorch's usual build report some GPUs, on which nothing can really run."""
    answers = {"is_available": True, "device_count": len(capabilities), "current_device": 0}
    answers |= {"get_device_name": "Toy", "get_rng_state": None, "set_rng_state": None}
    answers["get_arch_list"] = ["sm_75", "sm_80", "sm_86", "sm_90", "sm_120", "compute_120"]
    for name, answer in answers.items():
        monkeypatch.setattr(torch.cuda, name, lambda *_, answer=answer: answer)

    def properties(gpu):
        major, minor = capabilities[gpu if isinstance(gpu, int) else gpu.index]
        return SimpleNamespace(major=major, minor=minor, total_memory=gigabytes * 2**30)

    monkeypatch.setattr(torch.cuda, "get_device_properties", properties)
