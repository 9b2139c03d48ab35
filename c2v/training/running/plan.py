"""What is decided once for a run, and how `run.json` holds it."""

import dataclasses
import hashlib
import json
from dataclasses import dataclass
from typing import Any

from c2v.settings import Settings
from c2v.store.records import typed

FORMAT = 3


@dataclass(frozen=True)
class Plan:
    settings: Settings
    total_tokens: int
    workers: int
    validations: int
    frequency_loss: float  # the validation loss of guessing from word frequency alone
    origin: dict[str, Any]
    device: str = "auto"
    teacher: str | None = None  # a Hugging Face name, or a folder
    corpus_checksum: str | None = None
    text_fingerprint: str | None = None  # of the files that the corpus was prepared from
    bf16: bool | None = None  # whether a CPU trains in it; None if that is still to be decided
    ranking: object = None  # the starting model's re-ranking weights
    fitted: dict[str, Any] = dataclasses.field(default_factory=dict)  # its other numbers
    general: float | None = None  # its share of right first answers to general blanks, if English

    def facts(self) -> dict[str, Any]:
        """The content of `run.json`."""
        facts = {"format": FORMAT} | dataclasses.asdict(self)
        return facts | {"sha256": _checksum(facts)}

    @classmethod
    def of(cls, facts: dict[str, Any]) -> "Plan | None":
        """Read what `facts` gave. None if it is of a newer format, and damage raises."""
        checksum = facts.pop("sha256", None)
        is_unchecked = checksum is None and facts["format"] == 1
        if not is_unchecked and checksum != _checksum(facts):
            raise ValueError
        if facts.pop("format") > FORMAT:
            return None
        settings = Settings(**facts.pop("settings"))
        plan = typed(cls(settings, **facts))
        if min(plan.total_tokens, plan.workers, plan.validations, plan.origin["text_tokens"]) < 1:
            raise ValueError
        return plan


def _checksum(facts: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()
