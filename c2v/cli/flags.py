"""The command line's flags and exits. What each command does is in `commands.py`."""

import argparse
import dataclasses
import io
import json
import os
import sys
from collections.abc import Sequence
from typing import Any

from c2v import __version__
from c2v.errors import C2VError
from c2v.settings import DEVICES, PRESETS, Settings

METHODS = ("probability", "cosine", "sentence")
TASKS = ("completion", "ls07", "coinco", "senses", "simlex")
EXPORT_FORMATS = ("word2vec-text", "word2vec-binary", "projector")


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
            sub.add_argument("--model", help="a model's name or folder (default: the bundled one)")
        return sub.add_argument

    lines = "read a text from each line of this file (default without TEXT: stdin)"
    add = command("fill", "Fill the blanks in a sentence.", '"I like []."')
    add("text", nargs="?", metavar="TEXT", help="a sentence with [] for each blank")
    add("--file", help=lines)
    add("--top-k", type=int, default=10, metavar="K", help="how many answers (default: 10)")
    add("--method", choices=METHODS, default="probability", help="default: probability")
    add("--prior", type=float, default=1.0, help="from 0, telling words, to 1, common (default)")

    add = command("score", "Rank candidates for a blank.", '"I ate []." pizza "ice cream"')
    add("text", nargs="?", metavar="TEXT", help="a sentence with one [], or - for stdin")
    add("candidates", nargs="*", metavar="CANDIDATE", help="words or phrases")
    add("--file", help=f"{lines}; after a tab, a line may give its own candidates: a, b, c")
    add("--method", choices=METHODS, help="default: sentence, the most accurate")

    add = command("embed", "Print the context vector of each text.", '"the river []"')
    add("texts", nargs="*", metavar="TEXT", help="sentences with one slot each")
    add("--file", help=lines)

    add = command("similar", "List a word's nearest words.", "bank")
    add("word", metavar="WORD", help="one word")
    add("--top-k", type=int, default=10, metavar="K", help="how many words (default: 10)")

    _add_training(command("train", "Train a model on your own text.", "my.txt --name mine", False))

    add = command("evaluate", "Run the paper's benchmarks.", "data/ --tasks completion")
    add("folder", metavar="FOLDER", help="holds the benchmarks' files, at any depth")
    add("--tasks", nargs="+", choices=TASKS, help="default: all that the folder holds")
    add("--part", choices=("test", "tune"), default="test", help="default: test")
    add("--baseline", action="store_true", help="evaluate the model's AWE baseline instead")
    add("--window", type=int, metavar="N", help="the baseline's window (default: the sentence)")
    add("--plain", action="store_true", help="leave the baseline's words unweighted")

    add = command("export", "Write a model's word vectors for other tools.", "vectors.txt")
    add("output", metavar="OUTPUT", help="a new file, or for the projector a new folder")
    add("--format", choices=EXPORT_FORMATS, help="default: word2vec-binary for .bin, else text")

    command("models", "List the models that can be loaded by name.", "--json", False)

    add = command("app", "Open the web app.", "--port 8600", False)
    add("--port", type=int, default=8501, help="default: 8501")
    add("--address", default="localhost", help="default: localhost; 0.0.0.0 serves a network")
    return top


def _add_training(add: Any) -> None:
    add("files", nargs="*", metavar="FILE", help="text files, tables, archives or folders")
    add("--name", required=True, help="the name of the run, and of its model")
    add("--preset", choices=PRESETS, default="base", help="the other flags' defaults (base)")
    add("--resume", action="store_true", help="go on with the run of this name")
    add("--start-from", metavar="MODEL", help="continue this model on the new text")
    add("--warm-start", metavar="HF_MODEL", help="start the word tables from a Hugging Face model")
    add("--column", help="the column of CSV, TSV or JSON lines that holds the text")
    add("--weight", action="append", metavar="PATTERN=W", help="read matching files W times")
    add("--exclude", metavar="FILE", help="leave this file's sentences out, such as a test set's")
    add("--workers", type=int, metavar="N", help="processes (default: all cores, if worth it)")
    add("--device", choices=DEVICES, default="auto", help="default: auto, which is cuda or cpu")
    for field in dataclasses.fields(Settings):
        choices = field.metadata.get("choices")
        add(
            f"--{field.name.replace('_', '-')}",
            type=field.type,
            choices=choices,
            metavar=None if choices else "N",
            help=f"{field.metadata['about']} (base: {getattr(PRESETS['base'], field.name)})",
        )


def main(arguments: Sequence[str] | None = None) -> int:
    options = parser().parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        from c2v.cli import commands

        output: commands.Output = getattr(commands, options.command)(options)
        print(json.dumps(output.value) if options.json else output.text, flush=True)
        problems = output.problems
    except BrokenPipeError:  # as after `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except C2VError as error:
        problems = [str(error)]
    except OSError as error:
        place = error.filename or "a file"
        problems = [
            f"Cannot use {place}: {error.strerror}. Check the path, its rights and the disk."
        ]
    except KeyboardInterrupt as stop:
        print(f"\nStopped. {stop}", file=sys.stderr)
        return 130
    for problem in problems:
        print(f"c2v: {problem}", file=sys.stderr)
    return 1 if problems else 0
