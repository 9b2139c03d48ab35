"""How a run did, in plain words: what it gained, what that cost, and what to change.

A gain of g nats in held-out loss means that the true words got e^g times the probability, as a
geometric mean. The sentences give that factor, which needs no unit.
"""

import contextlib
import math
from dataclasses import dataclass
from typing import Any

from c2v import checkpoint
from c2v.errors import C2VError, quoted
from c2v.settings import PRESETS
from c2v.text.english import everyday
from c2v.training.preparing import held_out
from c2v.training.running.plan import Plan
from c2v.training.running.runs import Run

_LEAST_GAIN = 0.05  # nats: about 5% more probability, which no reader of the answers would notice
_LUCK = 1.5  # nats, over the square root of the number of held-out tokens
_UPTURN = 0.02  # nats above the lowest loss; less is noise
_SHORT_TEXT = 20_000  # tokens
_LOW_RATE_SHARE = 0.1  # of the base preset's rates
_HIGH_RATE_MULTIPLE = 5  # of the tiny preset's
_GENERAL_KEPT = 0.9  # of the starting model's right answers to general blanks; less is forgetting


@dataclass(frozen=True)
class Verdict:
    loss: float  # held-out, of the kept model
    gain: float  # in nats, over word frequency
    is_good: bool
    text: str


def of(run: Run) -> Verdict | None:
    """The verdict on the model that a run keeps. None before its first validation."""
    curve = run.curve()
    if not curve:
        return None
    plan = run.plan()
    tokens = kept_tokens(run, curve)
    gain = plan.frequency_loss - curve[tokens]
    is_good = gain >= least_gain(plan)
    if is_good:
        sentences = [
            "It beats guessing by word frequency: in sentences that it never trained on, it "
            f"gives the true word {factor(gain)} the probability."
        ]
    else:
        sentences = [
            "It did no better than guessing by word frequency, as far as the sentences that it "
            "never trained on can tell."
        ]
    if 0 in curve:  # the model that it continues
        progress = curve[0] - curve[tokens]
        is_good &= progress >= least_gain(plan)
        sentences.append(_against_start(plan, progress, tokens))
    if not is_good:
        sentences.append(_advice(plan, curve))
    if plan.general is not None and (general := run.status().general) is not None:
        count = len(everyday.blanks("tune"))
        sentences.append(
            f"Of {count} general English blanks, it gets {general * count:.0f} right at the first "
            f"answer, where {quoted(plan.origin['continues'])} gets {plan.general * count:.0f}."
        )
        if general < _GENERAL_KEPT * plan.general:
            is_good = False
            sentences.append("To forget less, raise the start share.")
    return Verdict(curve[tokens], gain, is_good, " ".join(sentences))


def _against_start(plan: Plan, progress: float, tokens: int) -> str:
    start = quoted(plan.origin["continues"])
    if tokens == 0:
        return (
            f"But it never improved on {start} there, so the run has kept that model's weights, "
            'and none of its training. To have the trained weights anyway, set keep to "last".'
        )
    if progress < least_gain(plan):
        return f"It did not improve on {start}, which it continues."
    doubt = f" If {start} learned from this text too, the first figure flatters it."
    gain = f"It gives {factor(progress)} as much as {start}, which it continues."
    return gain if _held_out_alike(plan.origin) else gain + doubt


def least_gain(plan: Plan) -> float:
    """The smallest gain that counts. A short text holds out so few words that luck does more."""
    tokens = plan.origin.get("held_out_tokens", held_out.SHARE * plan.origin["text_tokens"])
    return max(_LEAST_GAIN, _LUCK / math.sqrt(tokens))


def kept_tokens(run: Run, curve: dict[int, float]) -> int:
    """Where on its curve a run's model was saved: at the lowest point, unless it was rebuilt."""
    with contextlib.suppress(C2VError):
        tokens = checkpoint.read_config(run.model)["origin"].get("tokens")
        if tokens in curve:
            return tokens
    return min(curve, key=curve.__getitem__)


def has_turned_upward(curve: dict[int, float]) -> bool:
    """Whether the model has begun to learn its text by heart, after it had learned from it."""
    lowest = min(curve, key=curve.__getitem__, default=0)
    return lowest > 0 and curve[max(curve)] > curve[lowest] + _UPTURN


def factor(nats: float) -> str:
    """A difference in loss as a ratio of probabilities, such as "4.2 times"."""
    ratio = math.exp(min(nats, 100))
    decimals = 2 if ratio < 2 else 1 if ratio < 10 else 0
    return f"{ratio:,.{decimals}f} times"


def _held_out_alike(origin: dict[str, Any]) -> bool:
    """Whether a run and all that it continues chose their held-out sentences by content."""
    before = origin.get("before")
    return "held_out_tokens" in origin and (not isinstance(before, dict) or _held_out_alike(before))


def _advice(plan: Plan, curve: dict[int, float]) -> str:
    """The likeliest cause of a poor result, and what to change."""
    settings, gentle, brisk = plan.settings, PRESETS["base"], PRESETS["tiny"]
    text_tokens = plan.origin["text_tokens"]
    if (
        settings.learning_rate < _LOW_RATE_SHARE * gentle.learning_rate
        or settings.table_rate < _LOW_RATE_SHARE * gentle.table_rate
    ):
        return "It barely moved: raise the learning rate and the table rate to the preset's."
    if (
        settings.learning_rate > _HIGH_RATE_MULTIPLE * brisk.learning_rate
        or settings.table_rate > _HIGH_RATE_MULTIPLE * brisk.table_rate
    ):
        return "Its steps were too large: lower the learning rate and the table rate."
    if text_tokens < _SHORT_TEXT:
        way_out = "" if plan.origin.get("continues") else ", or start from a trained model"
        return (
            f"The text has only {text_tokens:,} tokens: give it more, such as a whole "
            f"book{way_out}."
        )
    if has_turned_upward(curve):
        return "It learned its text by heart: give it more text, fewer epochs, or some dropout."
    if 0 in curve:
        return "The likeliest cause is that the starting model has read this text already."
    return "Train it for longer, with more epochs or max tokens, on text in whole sentences."
