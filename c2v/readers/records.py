"""JSON as flat records, whatever its shape."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any
from unicodedata import normalize

from c2v.errors import C2VError, quoted
from c2v.readers import layout
from c2v.readers.document import Document

_MAX_FIELDS = 50  # an object with more keys than this is a collection, keyed by ids

# A value's place in the lists and collections that lead to it: for each, its key and their length.
Place = tuple[tuple[str | int, int], ...]
Record = dict[str, dict[Place, Any]]  # each field's values


def as_lines(name: str, text: str) -> Iterator[str]:
    """Some JSON with a record on each line."""
    try:
        values = list(_values(text))
        items = values if values[1:] else [item for value in values for item in _items(value)]
        found = [item if isinstance(item, dict) else {"text": item} for item in items]
        cells = (cell for item in found for own in _flat(item).values() for cell in own.values())
        has_prose = any(isinstance(cell, str) and layout.gaps(cell) for cell in cells)
    except (ValueError, RecursionError) as error:
        place = f" at line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise C2VError(f"{quoted(name)} is not valid JSON{place}. Correct it.") from error
    if values and not has_prose:
        raise C2VError(f"{quoted(name)} has no field with sentences in it. Choose another file.")
    yield from (json.dumps(record) + "\n" for record in found)


def of(document: Document) -> Iterator[Record]:
    """The record on each line. A field is named by the keys that lead to it, as in `data.text`."""
    for number, line in enumerate(document.lines(), 1):
        try:
            if line.strip():
                yield _flat(json.loads(line, strict=False))
        except (ValueError, RecursionError, AttributeError) as error:
            raise C2VError(
                f"Line {number} of {quoted(document.name)} is not a JSON object. "
                'Each line must look like {"text": "A sentence."}.'
            ) from error


def _values(text: str) -> Iterator[Any]:
    """The one value of a JSON file, or the many of JSON lines, which are often saved as .json."""
    decoder = json.JSONDecoder(strict=False)
    visible = re.compile(r"\S")
    end = 0
    while start := visible.search(text, end):
        value, end = decoder.raw_decode(text, start.start())
        yield value


def _items(value: Any) -> list[Any]:
    """The members of a list or a collection. Any other value stands alone."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    if value.keys() - {"index"} == {"columns", "data"}:  # as pandas splits a table
        return [dict(zip(map(str, value["columns"]), row, strict=True)) for row in value["data"]]
    return list(value.values()) if _is_collection(value) else [value]


def _is_collection(value: dict[str, Any]) -> bool:
    """Whether an object's keys are ids: they are numbered, many, or lead to alike records."""
    members = [member for member in value.values() if member is not None]
    if len({type(member) for member in members}) != 1:
        return False
    if len(value) > _MAX_FIELDS or all(any(map(str.isdigit, key)) for key in value):
        return True
    are_records = (isinstance(one, dict) and not _is_collection(one) for one in members)
    return len(members) > 1 and all(are_records) and bool(set(members[0]).intersection(*members))


def _flat(fields: dict[str, Any]) -> Record:
    record: Record = defaultdict(dict)

    def add(field: str, place: Place, value: Any) -> None:
        if isinstance(value, dict) and not _is_collection(value):
            for key, member in value.items():
                add(f"{field}.{layout.without_surrogates(key)}", place, member)
        elif isinstance(value, dict | list):
            for key, member in value.items() if isinstance(value, dict) else enumerate(value):
                add(field, (*place, (key, len(value))) if len(value) > 1 else place, member)
        elif value is not None:
            record[field][place] = layout.without_surrogates(value) if type(value) is str else value

    for key, value in fields.items():
        add(layout.without_surrogates(key), (), value)
    return dict(record)


def beside(record: Record, field: str, place: Place) -> dict[str, str]:
    """The other fields of one value: those in its place, and in the records that enclose it.

    So a pandas export's columns line up, and the records of a list keep their own short names.
    """
    found = {}
    for depth in range(len(place) + 1):
        for other, values in record.items():
            if other != field and (text := " ".join(str(values.get(place[:depth], "")).split())):
                owner, _, short = other.rpartition(".")
                is_of_list = depth and field.startswith(f"{owner}.")
                found[short if is_of_list else other] = normalize("NFC", text)
    return found
