"""Every setting of a model and its training, in one table that the flags and the forms read."""

import dataclasses
import difflib
import math
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from c2v.errors import C2VError, check_choice

DEVICES = ("auto", "cpu", "cuda", "mps")
LOCAL_ADDRESSES = ("localhost", "127.0.0.1", "::1")  # at which no other machine reaches the app
MAX_WORDS = 4_000_000


class Combiner(StrEnum):
    MLP = "mlp"
    WEIGHTED = "weighted"


class Activation(StrEnum):
    RELU = "relu"
    TANH = "tanh"


class Loss(StrEnum):
    SAMPLED_SOFTMAX = "sampled-softmax"
    NEGATIVE_SAMPLING = "negative-sampling"


class Noise(StrEnum):
    SHARED = "shared"
    PER_SLOT = "per-slot"


class Update(StrEnum):
    ADAM = "adam"  # first, and so what a model or a run that names none was trained with
    MUON = "muon"


class Keep(StrEnum):
    BEST = "best"
    LAST = "last"


class Method(StrEnum):
    """The ways to score a word in a slot."""

    PROBABILITY = "probability"
    COSINE = "cosine"
    SENTENCE = "sentence"


def _number(default: Any, low: float, high: float, about: str) -> Any:
    return dataclasses.field(default=default, metadata={"range": (low, high), "about": about})


def _choice(kind: type[StrEnum], about: str) -> Any:
    choices = tuple(member.value for member in kind)
    return dataclasses.field(default=choices[0], metadata={"choices": choices, "about": about})


@dataclass(frozen=True)
class Settings:
    """The shape of a model, its noise and its schedule. Each field has a plain line of help."""

    embed_size: int = _number(128, 1, 4096, "How many numbers stand for each word that is read.")
    hidden_size: int = _number(
        256, 1, 4096, "How much each LSTM remembers. More learns more, and is slower."
    )
    target_size: int = _number(
        256, 1, 4096, "How many numbers stand for a context, and for each word that may fill it."
    )
    layers: int = _number(1, 1, 8, "How many LSTMs are stacked on each side of the blank.")
    combine: str = _choice(
        Combiner, "What joins the left and right sides: a small network, or a weighted average."
    )
    mlp_layers: int = _number(2, 1, 8, "How many layers that small network, the MLP, has.")
    activation: str = _choice(
        Activation, "The function that bends the MLP's values between layers."
    )
    dropout: float = _number(
        0.0, 0, 0.9, "The share of values hidden at random, against learning the text by heart."
    )

    max_vocab: int = _number(
        50_000, 2, MAX_WORDS, "The most words that the model knows. The commonest are kept."
    )
    min_count: int = _number(2, 1, 10**9, "A word that occurs less often than this stays unknown.")

    loss: str = _choice(
        Loss,
        "Pick the true word from among the noise, or judge each word alone, as the paper does.",
    )
    noise: str = _choice(
        Noise, "Draw the wrong words once for a whole batch, which is fast, or for each true word."
    )
    negatives: int = _number(
        10, 1, 1000, "k: wrong words for each true one. Sampled softmax ignores it if shared."
    )
    shared_negatives: int = _number(
        512, 1, 65_536, "How many wrong words a batch draws, if the noise is shared."
    )
    alpha: float = _number(
        0.75, 0, 2, "How wrong words are drawn: 0 is all alike, and 1 is as often as in the text."
    )
    subsample: float = _number(
        1e-4, 0, 1, "Words with more than this share of the text are sometimes skipped; 0 is never."
    )

    epochs: int = _number(1, 0, 10**6, "How often to read the text; 0 leaves it to max tokens.")
    max_tokens: int = _number(
        0, 0, 10**15, "Stop after this many words and punctuation marks; 0 leaves it to epochs."
    )
    batch_tokens: int = _number(
        2048, 1, 10**6, "The most tokens that a worker reads for one step of learning."
    )
    optimiser: str = _choice(
        Update, "What moves the LSTMs and the MLP. Muon learns more from a step than Adam does."
    )
    learning_rate: float = _number(
        3e-3, 0, 1e30, "How far a step moves the LSTMs and the MLP (the optimiser's peak rate)."
    )
    table_rate: float = _number(
        0.1, 0, 1e30, "How far a step moves the words' own vectors (Adagrad's peak rate)."
    )
    start_share: float = _number(
        0.0, 0, 0.9, "How much of a continued model stays in its weights, against forgetting."
    )
    keep: str = _choice(
        Keep, "The weights that become the model: those of the lowest held-out loss, or the last."
    )
    seed: int = _number(
        0, 0, 2**32 - 1, "Fixes all chance: the same seed and workers give the same model on a CPU."
    )

    def __post_init__(self) -> None:
        for field in dataclasses.fields(self):
            _check(field, getattr(self, field.name))
        if self.combine == Combiner.WEIGHTED and self.target_size != self.hidden_size:
            raise C2VError(
                f"The weighted combiner needs target_size ({self.target_size}) to equal "
                f"hidden_size ({self.hidden_size}). Make them equal, or combine with mlp."
            )
        if not self.epochs and not self.max_tokens:
            raise C2VError("epochs and max_tokens are both 0. Set one to say how long to train.")

    def changed(self, **changes: Any) -> "Settings":
        """A copy with these changes, and with what they imply for the settings left unnamed."""
        names = [field.name for field in dataclasses.fields(self)]
        for name in changes.keys() - names:
            near = difflib.get_close_matches(name, names) or names
            raise C2VError(f"There is no setting called {name}. Try: {', '.join(near)}.")
        implied: dict[str, Any] = {}
        if changes.get("max_tokens"):
            implied["epochs"] = 0
        if changes.get("epochs"):
            implied["max_tokens"] = 0
        if changes.get("combine", self.combine) == Combiner.WEIGHTED:
            implied["target_size"] = changes.get("hidden_size", self.hidden_size)
        return dataclasses.replace(self, **(implied | changes))

    def tokens_to_train(self, epoch_tokens: int) -> int:
        """Whichever of `epochs` and `max_tokens` ends training first."""
        return min(limit for limit in (self.epochs * epoch_tokens, self.max_tokens) if limit)


def _check(field: "dataclasses.Field[Any]", value: Any) -> None:
    if choices := field.metadata.get("choices"):
        check_choice(field.name, value, choices)
        return
    low, high = field.metadata["range"]
    whole = field.type is int
    is_number = isinstance(value, int if whole else (int, float)) and not isinstance(value, bool)
    if not (is_number and low <= value <= high and math.isfinite(value)):
        kind = "a whole number" if whole else "a number"
        raise C2VError(f"{field.name} is {value!r}. Give {kind} from {low:,} to {high:,}.")


# What gives weights their shapes and their meaning. A run that continues a model must keep these,
# except that its hidden size can grow.
INHERITED = (
    *("embed_size", "hidden_size", "target_size", "layers", "combine", "mlp_layers", "activation"),
    *("alpha", "subsample"),
)

PRESETS = {
    "tiny": Settings(
        embed_size=48,
        hidden_size=64,
        target_size=64,
        max_vocab=10_000,
        shared_negatives=128,
        batch_tokens=1024,
        subsample=1e-3,
        epochs=20,
        max_tokens=1_300_000,
        optimiser=Update.MUON.value,
        learning_rate=8e-3,
        table_rate=0.2,
    ),
    "base": Settings(optimiser=Update.MUON.value, learning_rate=6e-3, table_rate=0.2),
    "paper": Settings(
        embed_size=300,
        hidden_size=600,
        target_size=600,
        loss=Loss.NEGATIVE_SAMPLING.value,
        noise=Noise.PER_SLOT.value,
        subsample=0.0,
        learning_rate=1e-3,
    ),
}


def preset(name: str) -> Settings:
    if name not in PRESETS:
        raise C2VError(f"There is no preset called {name!r}. Choose from: {', '.join(PRESETS)}.")
    return PRESETS[name]
