"""Where a command's texts come from: an argument, a file, a pipe, or a prompt."""

import contextlib
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from c2v.backend.batching import on_all_cores
from c2v.cli.output import Output, tell
from c2v.errors import MAX_CHARACTERS, C2VError
from c2v.progress import while_waiting
from c2v.readers import prose
from c2v.readers.document import Source

Answer = Callable[[str], Output]
Line = tuple[int, str]  # with its number

_PROMPT = ">> "
_GOODBYES = ("exit", "quit")


def document(file: str | None, encoding: str | None, limit: int = MAX_CHARACTERS) -> str:
    """The prose of a file, or of stdin, as far as a limit on its characters."""
    return prose.text([_source(file, encoding)], limit=limit)


def read(file: str | None, encoding: str | None) -> list[Line]:
    """The lines of a file, or of stdin, that are not blank."""
    text = prose.text([replace(_source(file, encoding), is_list=True)])
    return [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]


def _source(file: str | None, encoding: str | None) -> Source:
    if file and file != "-":
        path = Path(file)  # it may be a pipe, which can be read only once
        return Source(path, encoding=encoding, content=None if path.is_dir() else path.read_bytes())
    if sys.stdin.isatty():
        raise C2VError("There is no text. Give one in quotes, or --file, or a pipe.")
    return Source(Path("stdin"), encoding=encoding, content=sys.stdin.buffer.read())


def answer_given(options: Namespace, answer: Answer) -> Output:
    """Answer the text of the command line, or else each line of --file or stdin."""
    if options.text in (None, "-"):
        return _answer_each(read(options.file, options.encoding), answer)
    if options.file:
        raise C2VError("There is both a text and --file. Give one of them.")
    return answer(options.text)


def answer_prompted(answer: Answer, as_json: bool) -> Output:
    """Answer each sentence as it is typed. As JSON, all the answers come at the end."""
    print("Type a sentence with [] for each blank. To leave, type exit.", file=sys.stderr)
    values = []
    for line in _prompted(as_json):
        output = _answer_each([line], answer)
        values += output.value
        if output.text and not as_json:
            print(output.text.partition("\n")[2], end="\n\n", flush=True)  # less the typed line
        tell([*output.notes, *(row["error"] for row in output.value if row["error"])])
    return Output(values, "")


def _prompted(as_json: bool) -> Iterator[Line]:
    with contextlib.suppress(ImportError):
        import readline  # noqa: F401 (it gives `input` the arrow keys, and Windows has its own)

    own_prompt = as_json or not sys.stdout.isatty()  # `input` would write its prompt to stdout
    number = 0
    with contextlib.suppress(EOFError):
        while True:
            print(_PROMPT if own_prompt else "", end="", file=sys.stderr, flush=True)
            line = input("" if own_prompt else _PROMPT).strip()
            number += 1
            if line.lower() in _GOODBYES:
                return
            if line:
                yield number, line


def _answer_each(lines: list[Line], answer: Answer) -> Output:
    """A bad line spoils no other."""

    def attempt(line: Line) -> Output | C2VError:
        try:
            return answer(line[1])
        except C2VError as error:
            return error

    with while_waiting("Answering") as update:
        outputs = on_all_cores(attempt, lines, update)
    values = []
    texts = []
    problems = []
    notes: list[str] = []
    for (number, line), output in zip(lines, outputs, strict=True):
        if isinstance(output, C2VError):
            values.append({"line": number, "text": line, "results": None, "error": str(output)})
            problems.append(f"line {number}: {output}")
        else:
            values.append({"line": number, "text": line, "results": output.value, "error": None})
            texts.append(f"{line}\n{output.text}")
            notes += output.notes
    return Output(values, "\n\n".join(texts), problems, list(dict.fromkeys(notes)))
