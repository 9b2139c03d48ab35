"""context2vec: vectors for the blanks in sentences, in one space with the words that fill them.

>>> import c2v
>>> model = c2v.load()
>>> fillings = model.fill("She poured the [] into a glass.")
"""

import importlib
from typing import TYPE_CHECKING, Any

from c2v.errors import C2VError

if TYPE_CHECKING:
    from c2v.api import Model, load
    from c2v.evaluation.tasks import evaluate
    from c2v.exercises.making import exercise
    from c2v.training.launch import history, train

__all__ = ["C2VError", "Model", "evaluate", "exercise", "history", "load", "train"]
__version__ = "0.2.0"

# Imported on first use, so that `c2v --help` loads no engine, and a fill no PyTorch.
_HOMES = {
    "Model": "api",
    "load": "api",
    "train": "training.launch",
    "history": "training.launch",
    "evaluate": "evaluation.tasks",
    "exercise": "exercises.making",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'c2v' has no attribute {name!r}")
    return getattr(importlib.import_module(f"c2v.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
