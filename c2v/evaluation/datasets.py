"""The file formats of the benchmarks that `c2v evaluate` runs."""

import itertools
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from c2v.errors import C2VError, quoted
from c2v.exercises import quiz
from c2v.readers.document import Source
from c2v.readers.files import read_text
from c2v.readers.tables import key, read_table
from c2v.text import blanks, boundaries
from c2v.text.sentence import Query
from c2v.text.tokeniser import LATEST, Tokeniser

Item = TypeVar("Item")


class Substitution(NamedTuple):
    lemma: str
    part_of_speech: str
    context: Query
    candidates: list[str]
    gold: dict[str, int]  # how many people gave each substitute


class SenseItem(NamedTuple):
    lemma: str
    context: Query
    senses: list[str]


def find(folder: Path, names: Iterable[str]) -> Path | None:
    return next((path for name in names for path in sorted(folder.rglob(name))), None)


def _text(path: Path) -> str:
    return read_text(Source(path))


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    return ((n, line.strip()) for n, line in enumerate(_text(path).split("\n"), 1) if line.strip())


def beside(path: Path, *names: str) -> Path:
    """The first of these files that stands in the same folder."""
    for name in names:
        if (path.parent / name).is_file():
            return path.parent / name
    raise C2VError(
        f"{quoted(path.name)} needs {quoted(names[0])} in the same folder. Put it there."
    )


def _bad_line(path: Path, number: int, example: str) -> C2VError:
    return C2VError(
        f"Line {number} of {quoted(path.name)} is not of the form {example}. Correct it."
    )


def _questions(path: Path) -> list[quiz.Question]:
    questions, problems, *_ = quiz.load(path.name, path.read_bytes())
    if problems:
        raise C2VError(f"{quoted(path.name)}, row {problems[0].row}: {problems[0].message}")
    return questions


def completion(path: Path) -> list[quiz.Question]:
    """From `testing_data.csv`, or from `Holmes.machine_format.questions.txt`."""
    if path.suffix != ".csv":
        return _machine_format(path)
    key_file = beside(path, "test_answer.csv")
    _, rows, *_ = read_table(
        key_file.name, _text(key_file).splitlines(True), lambda ks: "answer" in ks
    )
    letters = [row[-1].strip().lower() for _, row in rows]
    questions = _questions(path)
    if len(letters) != len(questions) or not set(letters) <= set("abcde"):
        raise C2VError(f"{key_file.name} needs a letter from a to e for each of the questions.")
    pairs = zip(questions, letters, strict=True)
    return [
        q._replace(answer=q.choices["abcde".index(letter) % len(q.choices)]) for q, letter in pairs
    ]


def _machine_format(path: Path) -> list[quiz.Question]:
    def parsed(file: Path) -> Iterator[tuple[int, str, str]]:
        for number, line in _lines(file):
            if not (match := re.fullmatch(r"(\d+)[a-e]\) *(.*?)\[([^\[\]]+)\](.*)", line)):
                raise _bad_line(file, number, '"1a) He was [word] there ."')
            yield int(match[1]), f"{blanks.escape(match[2])}[]{blanks.escape(match[4])}", match[3]

    key_file = beside(path, path.name.replace("questions", "answers"))
    answers = {number: word for number, _, word in parsed(key_file)}
    questions: dict[int, quiz.Question] = {}
    for number, sentence, word in parsed(path):
        if number not in answers:
            raise C2VError(f"{key_file.name} has no answer to question {number}. Add it.")
        blank = quiz.Question(number, sentence, [], answers[number])
        questions.setdefault(number, blank).choices.append(word)
    return list(questions.values())


def table(path: Path, **columns: type) -> list[list[Any]]:
    """The named columns of each row of a CSV file, each as its type."""
    header, rows, *_ = read_table(path.name, _text(path).splitlines(keepends=True))
    try:
        return [[to(row[header.index(name)]) for name, to in columns.items()] for _, row in rows]
    except (ValueError, IndexError):
        message = f"Each row of {quoted(path.name)} needs {', '.join(columns)}. Get a fresh copy."
        raise C2VError(message) from None


def toeic(path: Path) -> list[quiz.Question]:
    """From `dev.csv`, whose gap is a single underscore."""
    return [
        question._replace(sentence="[]".join(map(blanks.escape, re.split("_+", question.sentence))))
        for question in _questions(path)
    ]


def cloth(path: Path, whole: bool = False) -> list[quiz.Question]:
    """From `valid.jsonl`. Each gap in its sentence or `whole` passage, with the others filled."""
    questions: list[quiz.Question] = []
    for number, line in _lines(path):
        try:
            passage = json.loads(line)
            first, *between = map(blanks.escape, passage["article"].split("_"))
            options = passage["options"]
            pairs = zip(options, passage["answers"], strict=True)
            keys = [choices["ABCD".index(letter)] for choices, letter in pairs]
            filled = [blanks.escape(key) + after for key, after in zip(keys, between, strict=True)]
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            form = '{"article": "A _ .", "options": [["cat", "the"]], "answers": ["A"]}'
            raise _bad_line(path, number, form) from error
        for gap, after in enumerate(between):
            text = "".join([first, *filled[:gap], "[]", after, *filled[gap + 1 :]])
            sentence = text if whole else blanks.parse(text).only_slot().sentence.written
            questions.append(quiz.Question(len(questions) + 1, sentence, options[gap], keys[gap]))
    return questions


def substitution(path: Path, tokeniser: Tokeniser = LATEST) -> list[Substitution]:
    """From a `.preprocessed` file. As is usual, phrases are dropped, and items with no gold."""
    lst = path.name.startswith("lst")
    part = path.name.split(".")[0]
    # CoInCo comes with one gold file for both parts, or with one for each.
    coinco = ("coinco_all.no_problematic.gold", f"{part}.no_problematic.gold", f"{part}.gold")
    gold_file = beside(path, "lst_all.gold") if lst else beside(path, *coinco)
    pool_file = beside(path, "lst.gold.candidates" if lst else "coinco.no_problematic.candidates")
    pools: dict[tuple[str, str], set[str]] = {}
    for _, line in _lines(pool_file):
        target, _, words = line.partition("::")
        pools.setdefault(_target(target), set()).update(filter(_is_single, words.split(";")))
    gold = {}
    for number, line in _lines(gold_file):
        if not (match := re.fullmatch(r".* (\d+) ::(.*)", line)):
            raise _bad_line(gold_file, number, '"bright.a 1 :: clever 3;"')
        pairs = re.findall(r" ?([^;]+) (\d+)(?:;|$)", match[2])
        gold[match[1]] = {word: int(weight) for word, weight in pairs if _is_single(word)}
    items = []
    for number, line in _lines(path):
        match = re.fullmatch(r"([^\t]+)\t(\d+)\t(\d+)\t(.+)", line)
        if not match or int(match[3]) >= len(tokens := match[4].split()):
            raise _bad_line(path, number, '"bright.a, id, index, sentence", with tabs between')
        if gold.get(match[2]):
            target_, index = _target(match[1]), int(match[3])
            context = _context(
                tokeniser, " ".join(tokens[:index]), tokens[index], " ".join(tokens[index + 1 :])
            )
            items.append(
                Substitution(*target_, context, sorted(pools.get(target_, [])), gold[match[2]])
            )
    return items


def _target(name: str) -> tuple[str, str]:
    """`bar.n.v` is the noun `bar`."""
    match = re.fullmatch(r"(.*?)\.([a-zA-Z])(?:\.[a-zA-Z])?", name.strip())
    return (match[1], match[2].lower()) if match else (name, "")


def _is_single(word: str) -> bool:
    return bool(word) and " " not in word and "-" not in word


def _context(tokeniser: Tokeniser, before: str, word: str, after: str) -> Query:
    """The slot within its own sentence."""
    left = tokeniser.words(before)
    words = [*left, "".join(tokeniser.words(word)), *tokeniser.words(after)]
    ends = boundaries.ends(boundaries.roles(words, tokeniser.version))
    first, last = next(span for span in itertools.pairwise([0, *ends]) if len(left) < span[1])
    return Query(words[first:last], len(left) - first)


def senses(path: Path, tokeniser: Tokeniser = LATEST) -> list[SenseItem]:
    """From `EnglishLS.train`, or from `EnglishLS.test` and its key."""
    answers = {}
    if path.suffix == ".test":
        rows = (line.split() for _, line in _lines(beside(path, f"{path.name}.key")))
        answers = {row[1]: row[2:] for row in rows if len(row) > 2}
    uses = []
    for name, body in re.findall(r'(?s)<instance id="([^"]+)"(.*?)</instance>', _text(path)):
        match = re.search(r"(?s)<context>(.*?)<head>(.*?)</head>(.*?)</context>", body)
        labels = answers.get(name) or re.findall(r'senseid="([^"]+)"', body)
        if not match or not labels:
            raise C2VError(f"{quoted(name)} in {path.name} lacks a <head> or a sense. Correct it.")
        before, word, after = (re.sub(r"</?head>", "", part) for part in match.groups())
        uses.append(
            SenseItem(
                ".".join(name.split(".")[:2]), _context(tokeniser, before, word, after), labels
            )
        )
    return uses


def similarity(path: Path) -> list[tuple[str, str, float]]:
    """From `SimLex-999.txt`."""
    wanted = ["word1", "word2", "simlex999"]
    header, rows, *_ = read_table(path.name, _text(path).splitlines(True), lambda ks: "word1" in ks)
    pairs, number = [], 1
    try:
        columns = [list(map(key, header)).index(name) for name in wanted]
        for number, row in rows:  # noqa: B007 (the error names it)
            one, other, rating = (row[column].strip() for column in columns)
            pairs.append((one, other, float(rating.replace(",", "."))))
    except (ValueError, IndexError) as error:
        raise _bad_line(path, number, '"word1, word2, SimLex999"') from error
    return pairs
