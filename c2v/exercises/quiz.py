"""A table of sentences and choices, with or without right answers."""

import functools
import itertools
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, NoReturn

from c2v.errors import C2VError, quoted
from c2v.exercises import answer_keys
from c2v.exercises.answer_keys import Entry, KeyKind
from c2v.readers import layout, web
from c2v.readers.choices import split_cell, without_labels
from c2v.readers.document import Budget, Source
from c2v.readers.files import documents
from c2v.readers.notices import Omissions, Omit, listed, notify
from c2v.readers.tables import Table, as_written, key, read_table

MAX_BYTES = 10 * 2**20
MAX_ROWS = 10_000
MAX_CHOICES = 100
TEMPLATE = [
    {
        "sentence": "She poured the ___ into a glass.",
        "choices": "wine; chair; idea",
        "answer": "wine",
    },
    {"sentence": "They ___ home yesterday.", "choices": "go; went; going", "answer": "went"},
    {"sentence": "We had ___ for dessert.", "choices": "ice cream; traffic lights", "answer": ""},
]
_MAX_UNPACKED_BYTES = 2 * MAX_BYTES
_MAX_CELL = 10_000  # characters
_SPLIT_IT = "Split it into several files."
_MISFIT = (
    "Its answer, {}, is not among its choices when the key is read as {}. Correct it, or read the "
    "key another way."
)
# Headings, as `tables.key` writes them.
_SENTENCE = re.compile(r"(?:sentence|question)(?:s|text)?|text|context|stem|句子|题目|题干")
_CHOICES = re.compile(r"(?:answer)?(?:choices|candidates|options)|选项")
_ONE_CHOICE = re.compile(
    r"[a-j1-9]|(?:choice|candidate|option)(?:\d*|[a-j])|(?:answer|选项)[a-j\d]"
)
_ANSWER = re.compile(
    r"(?:right|correct)?answer(?:s|key)?|(?:right|correct)(?:choice|option)?"
    r"|gold|key|solution|(?:正确|参考)?答案"
)
_DOUBTFUL_KEYS = {"answer": 1, "answers": 1, "答案": 1, "correct": 2, "right": 2}
_BLANK = re.compile(r"[\[_＿【]|\.{4}|…{2}|[-–—]{3}|[(（]\s*[)）]")


class Question(NamedTuple):
    row: int
    sentence: str
    choices: list[str]
    answer: str | None
    also_right: Sequence[str] = ()  # if the key names several choices


class Problem(NamedTuple):
    row: int
    message: str


class Quiz(NamedTuple):
    questions: list[Question]
    problems: list[Problem]  # the rows that could not be read
    key: KeyKind | None  # how the answers were read, if there are any
    rival_key: KeyKind | None  # another reading that fits the file as well
    key_column: str | None
    columns: list[str]
    sheets: list[str]  # those that hold a quiz

    @property
    def reading(self) -> str:
        """How the key was read, in a sentence or two."""
        if self.key is None:
            return "There is no answer key. To get the accuracy, add a column called answer."
        doubt = f" It could also be {self.rival_key.meaning}." if self.rival_key else ""
        column = quoted(self.key_column or "")
        return f"The key is the column {column}, read as {self.key.meaning}.{doubt}"


class _Columns(NamedTuple):
    """The places of the columns that a quiz can have."""

    sentences: list[int]
    lists: list[int]
    singles: list[int]  # each holds one choice
    answers: list[int]

    @classmethod
    def of(cls, header: Sequence[str]) -> "_Columns":
        keys = list(map(key, header))
        sentences, lists, singles, answers = (
            [place for place, heading in enumerate(keys) if pattern.fullmatch(heading)]
            for pattern in (_SENTENCE, _CHOICES, _ONE_CHOICE, _ANSWER)
        )
        singles.sort(key=lambda place: (len(keys[place]), keys[place]))  # B follows A, and 10 9
        # Beside a key, "answer" holds the pupil's, and "correct" often holds ticks.
        answers.sort(key=lambda place: _DOUBTFUL_KEYS.get(keys[place], 0))
        if not (lists or singles[1:]):  # a lone "option" lists them all
            lists, singles = singles, []
        return cls(sentences, lists, singles, answers)

    def suffice(self) -> bool:
        return bool(self.sentences and (self.lists or self.singles))


def load(
    name: str,
    content: bytes,
    kind: KeyKind | None = None,
    encoding: str | None = None,
    key_column: str | None = None,
    sheet: str | None = None,
) -> Quiz:
    """The quiz in a CSV, TSV or Excel file. Of what is not given, the likeliest is taken."""
    tables = _tables(name, content, encoding, sheet)
    header, rows, *_ = tables[sheet or next(iter(tables))]
    columns = _Columns.of(header)
    if key_column:
        places = [place for place, own in enumerate(header) if key(own) == key(key_column)]
        columns = columns._replace(answers=places or _refuse(name, "column", key_column, header))
    rows_read = list(itertools.islice(rows, MAX_ROWS + 1))
    if not rows_read:
        raise C2VError(f"{quoted(name)} has a header and no rows. Add a row for each sentence.")
    if len(rows_read) > MAX_ROWS:
        raise C2VError(f"{quoted(name)} is past the limit of {MAX_ROWS:,} rows. {_SPLIT_IT}")
    sentence = _sentence_column(columns.sentences, [row for _, row in rows_read])

    found: list[tuple[int, str, Entry]] = []
    problems = []
    omit = functools.partial(Omissions().note, name)
    for number, row in rows_read:
        cells = [_text(cell, omit) for cell in row] + [""] * (len(header) - len(row))
        try:
            found.append((number, cells[sentence], _entry(cells, len(header), columns)))
        except C2VError as error:
            problems.append(Problem(number, str(error)))

    keyed = [entry for _, _, entry in found if entry.typed]
    chosen = kind or answer_keys.decide(keyed, [key(header[place]) for place in columns.singles])
    questions = []
    for number, text, entry in found:
        answer, *others = entry.named(chosen) or [""]
        if entry.typed and not answer:
            problems.append(Problem(number, _MISFIT.format(quoted(entry.typed), chosen.meaning)))
        else:
            choices = [*filter(None, entry.choices)]
            questions.append(Question(number, text, choices, answer or None, others))
    rival = None if kind else answer_keys.rival(keyed, chosen)
    heading = header[columns.answers[0]] if columns.answers else None
    facts = (chosen if keyed else None, rival, heading, [*filter(None, header)], [*tables])
    return Quiz(questions, sorted(problems), *facts)


def _tables(name: str, content: bytes, encoding: str | None, sheet: str | None) -> dict[str, Table]:
    """The tables in a file that have a quiz's columns, by their sheets' names."""
    if len(content) > MAX_BYTES:
        raise C2VError(f"{quoted(name)} is past the limit of {MAX_BYTES >> 20} MB. {_SPLIT_IT}")
    budget = Budget(_MAX_UNPACKED_BYTES, _SPLIT_IT)
    tables = {}
    for document in documents(Source(Path(name), encoding=encoding, content=content), budget):
        title = document.name.removeprefix(f"{name}, sheet ")
        tables[title] = read_table(document.name, [*document.lines()], _is_header)
    quizzes = {
        title: table for title, table in tables.items() if _Columns.of(table.header).suffice()
    }
    if sheet and quizzes and sheet not in quizzes:
        _refuse(name, "quiz on a sheet", sheet, quizzes)
    if quizzes:
        read = sheet or next(iter(quizzes))
        if others := [other for other in tables if other != read]:
            notify(f"Read the sheet {quoted(read, 100)}, and skipped {listed(others)}.")
        return quizzes
    header = next(iter(tables.values())).header
    raise C2VError(
        f"{quoted(name)} has the columns {quoted(', '.join(header), 100)}. It needs one called "
        "sentence, and one called choices (or a, b, c and so on). It may add answer."
    )


def _refuse(name: str, what: str, wanted: str, present: Iterable[str]) -> NoReturn:
    names = listed([*present])
    raise C2VError(f"{quoted(name)} has no {what} called {quoted(wanted)}. Choose from {names}.")


def _is_header(keys: list[str]) -> bool:
    return any(map(_SENTENCE.fullmatch, keys))


def _sentence_column(places: Sequence[int], rows: Sequence[Sequence[str]]) -> int:
    """The one with the blanks. A column called Question may hold numbers, or an instruction."""

    def likelihood(place: int) -> tuple[int, int]:
        cells = [row[place][:_MAX_CELL] for row in rows if place < len(row)]
        return sum(bool(_BLANK.search(cell)) for cell in cells), sum(map(layout.gaps, cells))

    return max(places, key=likelihood) if places[1:] else places[0]


def _text(cell: str, omit: Omit) -> str:
    """What a cell says. One that was exported from a web page may hold HTML."""
    typed = re.sub(r"(?i)<br ?/?>", "<p>", as_written(cell).strip())  # so no two choices are joined
    return "\n".join(web.paragraphs(typed, omit)) if re.search("[<&\xa0]", typed) else typed


def _entry(cells: Sequence[str], width: int, columns: _Columns) -> Entry:
    """A row's choices and its answer."""
    if any(cells[width:]):
        raise C2VError("It has more cells than the header. Put quotes round a cell's commas.")
    typed = cells[columns.answers[0]] if columns.answers else ""
    if any(len(cells[place]) > _MAX_CELL for place in columns.lists + columns.singles):
        raise C2VError(f"Its choices are past the limit of {_MAX_CELL:,} characters. Use fewer.")
    choices = [choice for place in columns.lists for choice in split_cell(cells[place])]
    singles = [cells[place] for place in columns.singles]
    choices += without_labels(singles) if any(singles) else []
    count = sum(map(bool, choices))
    if count < 2:
        has = "only one choice" if count else "no choices"
        raise C2VError(f"It has {has}. Give two or more, as in: wine; chair; idea.")
    if count > MAX_CHOICES:
        raise C2VError(f"It has {count:,} choices, and the limit is {MAX_CHOICES}. Use fewer.")
    return Entry(typed[:_MAX_CELL], choices)
