"""Running a command: what it prints, and how it exits."""

import contextlib
import errno
import io
import json
import logging
import os
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence

from c2v.cli.flags import parser
from c2v.cli.output import Output, tell
from c2v.errors import C2VError

_INTERRUPTED = 130  # the exit status that shells give for Ctrl-C
_log = logging.getLogger("c2v.cli")


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    for stream in (sys.stdout, sys.stderr):  # a Windows console may lack α, or Chinese
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    options = parser().parse_args(arguments)
    try:
        problems = _run(options)
    except BrokenPipeError:  # as after `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except KeyboardInterrupt as stop:
        print(f"\nStopped. {stop}", file=sys.stderr)
        return _INTERRUPTED
    except C2VError as error:
        problems = [str(error)]
    except OSError as error:
        problems = [_explained(error)]
    except Exception as error:
        problems = [_apology(error)]
    tell(problems)
    return 1 if problems else 0


def _run(options: Namespace) -> Sequence[str]:
    """Print a command's answer, and return its problems."""
    from c2v.cli import commands

    with _logging_to(logging.StreamHandler(), "c2v.readers", "c2v: %(message)s"):
        output: Output = getattr(commands, options.command)(options)
    print(json.dumps(output.value) if options.json else output.text, flush=True)
    tell(output.notes)
    return output.problems


def _explained(error: OSError) -> str:
    """What the system refused. Libraries raise such errors without a file's name, or a reason."""
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        place = f" that holds {error.filename}" if error.filename else ""
        return f"The disk{place} is full. Free some space, and try again."
    reason = (error.strerror or str(error) or type(error).__name__).rstrip(".")
    if error.filename:
        return f"Cannot use {error.filename}: {reason}. Check the path, its rights and the disk."
    return f"The system refused: {reason}. Check the files' rights and the disk, and try again."


def _apology(error: Exception) -> str:
    """Log an unexpected exception's traceback, and say where it went."""
    from c2v.store import storage

    handler: logging.Handler
    path = storage.home() / "errors.log"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        handler = logging.FileHandler(path, encoding="utf-8", errors="backslashreplace")
        place = f"in {path}"
    except OSError:
        handler = logging.StreamHandler()
        place = "above"
    with _logging_to(handler, _log.name, "%(asctime)s %(message)s"):
        _log.error("A command failed", exc_info=error)
    return (
        f"Something went wrong in c2v ({type(error).__name__}), through no fault of yours. "
        f"The details, for a bug report, are {place}."
    )


@contextlib.contextmanager
def _logging_to(handler: logging.Handler, logger: str, form: str) -> Iterator[None]:
    handler.setFormatter(logging.Formatter(form))
    logging.getLogger(logger).addHandler(handler)
    try:
        yield
    finally:
        logging.getLogger(logger).removeHandler(handler)
        handler.close()
