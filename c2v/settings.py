"""Every setting of a model and its training, in one table that the flags and the forms read."""

import dataclasses
import difflib
import math
from dataclasses import dataclass
from typing import Any

from c2v.errors import C2VError

COMBINERS = ("mlp", "weighted")
ACTIVATIONS = ("relu", "tanh")
LOSSES = ("sampled-softmax", "negative-sampling")
NOISE_KINDS = ("shared", "per-slot")
DEVICES = ("auto", "cpu", "cuda", "mps")


def _number(default: Any, low: float, high: float, about: str) -> Any:
    return dataclasses.field(default=default, metadata={"range": (low, high), "about": about})


def _choice(choices: tuple[str, ...], about: str) -> Any:
    return dataclasses.field(default=choices[0], metadata={"choices": choices, "about": about})


@dataclass(frozen=True)
class Settings:
    embed_size: int = _number(128, 1, 4096, "Width of the two input word tables.")
    hidden_size: int = _number(256, 1, 4096, "Width of each LSTM.")
    target_size: int = _number(256, 1, 4096, "Width of the space that contexts and words share.")
    layers: int = _number(1, 1, 8, "Layers in each LSTM.")
    combine: str = _choice(COMBINERS, "How the two LSTM states become one context.")
    mlp_layers: int = _number(2, 1, 8, "Linear layers in the MLP.")
    activation: str = _choice(ACTIVATIONS, "What stands between the MLP's layers.")
    dropout: float = _number(0.0, 0, 0.9, "Dropout on the input of each combining layer.")

    max_vocab: int = _number(50_000, 2, 4_000_000, "Keep at most this many words of the text.")
    min_count: int = _number(2, 1, 10**9, "Keep words that occur at least this often.")

    loss: str = _choice(LOSSES, "The training objective. The paper's is negative sampling.")
    noise: str = _choice(NOISE_KINDS, "Noise words shared by a batch (fast), or drawn for a slot.")
    negatives: int = _number(
        10, 1, 1000, "k: noise words for each slot, or their weight if shared."
    )
    shared_negatives: int = _number(512, 1, 65_536, "K: noise words that a batch shares.")
    alpha: float = _number(0.75, 0, 2, "Noise words are drawn in proportion to count ^ alpha.")
    subsample: float = _number(
        1e-4, 0, 1, "Train on a target of frequency f with chance √(this ÷ f); 0 trains on all."
    )

    epochs: int = _number(1, 0, 10**6, "Passes over the text; 0 leaves it to max tokens.")
    max_tokens: int = _number(0, 0, 10**15, "Tokens to train on; 0 leaves it to epochs.")
    batch_tokens: int = _number(2048, 1, 10**6, "Most tokens in one worker's batch.")
    learning_rate: float = _number(3e-3, 0, 1e30, "Adam's peak rate, for the LSTMs and the MLP.")
    table_rate: float = _number(0.1, 0, 1e30, "Adagrad's peak rate, for the word tables.")
    seed: int = _number(0, 0, 2**32 - 1, "The same seed and number of workers give the same model.")

    def __post_init__(self) -> None:
        for field in dataclasses.fields(self):
            _check(field, getattr(self, field.name))
        if self.combine == "weighted" and self.target_size != self.hidden_size:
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
        if changes.get("combine", self.combine) == "weighted":
            implied["target_size"] = changes.get("hidden_size", self.hidden_size)
        return dataclasses.replace(self, **(implied | changes))

    def tokens_to_train(self, epoch_tokens: int) -> int:
        """Whichever of `epochs` and `max_tokens` ends training first."""
        return min(limit for limit in (self.epochs * epoch_tokens, self.max_tokens) if limit)


def _check(field: "dataclasses.Field[Any]", value: Any) -> None:
    if choices := field.metadata.get("choices"):
        if value not in choices:
            raise C2VError(f"{field.name} is {value!r}. Choose from: {', '.join(choices)}.")
        return
    low, high = field.metadata["range"]
    whole = field.type is int
    is_number = isinstance(value, int if whole else (int, float)) and not isinstance(value, bool)
    if not (is_number and low <= value <= high and math.isfinite(value)):
        kind = "a whole number" if whole else "a number"
        raise C2VError(f"{field.name} is {value!r}. Give {kind} from {low:,} to {high:,}.")


# What gives weights their shapes and their meaning. A run that continues a model must keep these.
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
        max_tokens=1_500_000,
        learning_rate=8e-3,
        table_rate=0.2,
    ),
    "base": Settings(),
    "paper": Settings(
        embed_size=300,
        hidden_size=600,
        target_size=600,
        loss="negative-sampling",
        noise="per-slot",
        subsample=0.0,
        learning_rate=1e-3,
    ),
}


def preset(name: str) -> Settings:
    if name not in PRESETS:
        raise C2VError(f"There is no preset called {name!r}. Choose from: {', '.join(PRESETS)}.")
    return PRESETS[name]
