"""The command line's flags. What each command does is in `commands.py`."""

import argparse
from typing import Any

from c2v import __version__
from c2v.cli import train
from c2v.cli.output import ENCODING_HELP
from c2v.exercises.answer_keys import KeyKind
from c2v.exercises.kinds import LEVELS, VERSIONS, Kind
from c2v.settings import Method

MODEL_HELP = "a model's name or folder, or hf:NAME for BERT and its kin (default: the bundled one)"
UNFILTERED_HELP = "offer slurs and obscenities too"
METHODS = tuple(method.value for method in Method)
KEY_KINDS = tuple(kind.value for kind in KeyKind)
KINDS = tuple(kind.value for kind in Kind)
TASKS = (
    *("completion", "ls07", "coinco", "senses", "simlex"),
    *("everyday", "today", "toeic", "cloth", "dwug"),
    *("sayings", "facts", "neighbours", "unrelated"),
)
EXPORT_FORMATS = ("word2vec-text", "word2vec-binary", "projector", "onnx")


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        "c2v", description="context2vec: fill blanks, score words, and train on your own text."
    )
    top.add_argument("--version", action="version", version=f"c2v {__version__}")
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, about: str, example: str, model: bool = True) -> Any:
        epilog = f"example: c2v {name} {example}"
        sub = commands.add_parser(
            name, help=about, description=about, epilog=epilog, allow_abbrev=False
        )
        sub.add_argument("--json", action="store_true", help="print one JSON value")
        if model:
            sub.add_argument("--model", help=MODEL_HELP)
        return sub.add_argument

    lines = "read a text from each line of this file (default without TEXT: stdin)"
    add = command("fill", "Fill the blanks in a sentence.", '"I like []."')
    add(
        "text",
        nargs="?",
        metavar="TEXT",
        help="a sentence with [] for each blank; without one, a terminal prompts for them",
    )
    add("--file", help=lines)
    add("--top-k", type=int, default=10, metavar="K", help="how many answers (default: 10)")
    add(
        "--method",
        choices=METHODS,
        default="probability",
        help="default: probability; the paper ranks by cosine",
    )
    add("--prior", type=float, default=1.0, help="from 0, telling words, to 1, common (default)")
    add("--plain", action="store_true", help="rank by the blank's own score, with no re-ranking")
    add("--unfiltered", action="store_true", help=UNFILTERED_HELP)
    add("--encoding", help=ENCODING_HELP)

    add = command("score", "Rank candidates for a blank.", '"I ate []." pizza "ice cream"')
    add("text", nargs="?", metavar="TEXT", help="a sentence with one [], or - for stdin")
    add("candidates", nargs="*", metavar="CANDIDATE", help="words or phrases")
    add("--file", help=f"{lines}; after a tab, a line may give its own candidates: a, b, c")
    add("--method", choices=METHODS, help="default: sentence, the most accurate")
    add("--encoding", help=ENCODING_HELP)

    add = command("substitutes", "List words that could replace one.", '"a [bright] child"')
    add("text", nargs="?", metavar="TEXT", help="a sentence with one [word], or - for stdin")
    add("candidates", nargs="*", metavar="CANDIDATE", help="default: every word")
    add("--file", help=f"{lines}; after a tab, a line may give its own candidates: a, b, c")
    add("--top-k", type=int, metavar="K", help="how many (default: 10, or every candidate)")
    add("--opposites", action="store_true", help="list the word's opposites instead")
    add("--plain", action="store_true", help="rank by the model alone, with no thesaurus")
    add("--unfiltered", action="store_true", help=UNFILTERED_HELP)
    add("--encoding", help=ENCODING_HELP)

    add = command("proofread", "List the words of a text that look wrong.", "--file essay.docx")
    add("text", nargs="?", metavar="TEXT", help="plain text, or - for stdin")
    add("--file", help="a document, such as .txt, .docx or .pdf (default without TEXT: stdin)")
    add("--encoding", help=ENCODING_HELP)

    add = command("quiz", "Answer a multiple-choice quiz, and mark it.", "unit-3.xlsx")
    add("file", metavar="FILE", help="CSV, TSV or Excel, with columns sentence, choices and answer")
    add(
        "--key",
        choices=KEY_KINDS,
        help="what the answers give; index counts from 0 (default: what fits the most rows)",
    )
    add("--key-column", metavar="HEADING", help="the column with the right answers")
    add("--sheet", metavar="NAME", help="of a workbook (default: the first with a quiz)")
    add("--method", choices=METHODS, help="default: sentence, the most accurate")
    add("--encoding", help=ENCODING_HELP)

    add = command("exercise", "Make a gap-fill worksheet.", "story.txt --output sheet.docx")
    add("file", metavar="FILE", help="a document, such as .txt, .docx or .pdf, or - for stdin")
    add("--kind", choices=KINDS, default="vocabulary", help="default: vocabulary")
    add("--count", type=int, metavar="N", help="how many gaps (default: 10, or all of --words)")
    add("--words", default="", metavar="LIST", help='your own words to gap, as in "delay, ferry"')
    add("--level", choices=tuple(LEVELS), default="medium", help="default: medium")
    add("--seed", type=int, default=0, metavar="N", help="another number gives another sheet")
    add("--title", default="", help="the sheet's heading (default: its kind)")
    add("--version", choices=VERSIONS, help="B has the choices of A in another order")
    add("--output", help="also write a new .docx, .html, .gift or .csv file")
    add("--encoding", help=ENCODING_HELP)

    add = command("embed", "Print the context vector of each text.", '"the river []"')
    add("texts", nargs="*", metavar="TEXT", help="sentences with one slot each")
    add("--file", help=lines)
    add("--encoding", help=ENCODING_HELP)

    add = command("similar", "List a word's nearest words.", "bank")
    add("word", metavar="WORD", help="one word")
    add("--top-k", type=int, default=10, metavar="K", help="how many words (default: 10)")
    add("--unfiltered", action="store_true", help=UNFILTERED_HELP)

    add = command("senses", "Count a word's senses in groups of texts.", "bank news.csv --by year")
    add("word", metavar="WORD", help="a word, a phrase, or a stem such as govern*")
    add("files", nargs="+", metavar="FILE", help="documents, tables or folders")
    add("--by", metavar="COLUMN", help="a table's column, file or folder (default: one group)")
    add("--count", type=int, metavar="N", help="how many senses (default: the data decide)")
    add("--column", help="the column that holds a table's text (default: the likeliest)")
    add("--encoding", help=ENCODING_HELP)

    train.add_flags(
        command("train", "Train a model on your own text.", "my.txt --name mine", False)
    )

    add = command("evaluate", "Measure a model on your text, or on benchmarks.", "--text my.txt")
    add("folder", nargs="?", metavar="FOLDER", help="holds the benchmarks' files, at any depth")
    add("--text", nargs="+", metavar="FILE", help="hide words of these files or folders instead")
    add("--column", help="the column that holds a table's text (default: the likeliest)")
    add("--encoding", help=ENCODING_HELP)
    add("--tasks", nargs="+", choices=TASKS, help="default: all that the folder holds")
    add("--part", choices=("test", "tune"), default="test", help="default: test")
    add("--baseline", action="store_true", help="evaluate the model's word2vec average instead")
    add("--window", type=int, metavar="N", help="the baseline's window (default: the sentence)")
    add("--plain", action="store_true", help="leave the baseline's words unweighted")

    add = command(
        "export", "Write a model's word vectors, or its network, for other tools.", "vectors.txt"
    )
    add(
        "output",
        metavar="OUTPUT",
        help="a new file, which can end in .gz, .bz2 or .xz, or a new folder",
    )
    add("--format", choices=EXPORT_FORMATS, help="default: by the ending, .onnx or .bin, else text")

    command("models", "List the models that can be loaded by name.", "--json", False)

    add = command("app", "Open the web app.", "--port 8600", False)
    add("--port", type=int, default=8501, help="default: 8501")
    add(
        "--address",
        default="localhost",
        help="default: localhost; 0.0.0.0 serves a network, read-only",
    )
    return top
