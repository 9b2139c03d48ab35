"""The one exception that c2v raises on purpose, and the limits past which it does."""

from collections.abc import Sequence

MAX_SENTENCE_TOKENS = 1_000
MAX_CHARACTERS = 100_000
MAX_PROOFREAD_CHARACTERS = 2_000_000  # at one go
MAX_BLANKS = 8
MAX_SEARCH_WORK = 2_000  # over the blanks that are filled together, the words read for each
MAX_CANDIDATES = 10_000
MAX_CANDIDATE_CHARACTERS = 1_000
MAX_LISTED_CHARACTERS = 500_000  # in all the candidates of one request
MAX_MAP_POINTS = 20_000
MAX_UPLOAD_BYTES = 100 * 2**20
MAX_UNPACKED_BYTES = 5 * MAX_UPLOAD_BYTES  # xz packs prose about four to one
MIN_TRAINING_TOKENS = 1_000

NEEDS_TRANSFORMERS = 'BERT needs the transformers library. Run: pip install ".[warm-start]"'


class C2VError(ValueError):
    """Something the user can put right. The message names the cause and the way out."""


def check_choice(name: str, value: object, allowed: Sequence[str]) -> None:
    if value not in allowed:
        raise C2VError(f"{name} is {value!r}. Choose from: {', '.join(allowed)}.")


def quoted(text: str, width: int = 60) -> str:
    """The user's text in quotes, on one line, and short enough for a message."""
    line = " ".join(text[: 4 * width].split()).encode(errors="replace").decode()
    return f'"{line}"' if len(line) <= width else f'"{line[: width - 1]}…"'
