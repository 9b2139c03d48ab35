"""Thinning a text that is too long to explore whole."""

from collections import Counter
from collections.abc import Iterable

from c2v.readers.prose import Paragraph

MAX_WORDS = 2_500_000
_BYTES_A_WORD = 6  # roughly, in English and in Chinese
_THINNING = 0.9  # what a source keeps of its paragraphs, each time that it must give way
_GOLDEN = (5**0.5 - 1) / 2  # its multiples spread evenly between whole numbers


def within_limit(paragraphs: Iterable[Paragraph]) -> tuple[list[Paragraph], bool]:
    """The paragraphs that fit, and whether that is all. The largest sources are thinned evenly."""
    kept: dict[str, list[tuple[float, int, Paragraph]]] = {}  # each after its lot and its size
    shares: dict[str, float] = {}
    sizes: Counter[str] = Counter()
    total = 0
    for number, paragraph in enumerate(paragraphs):
        lot = number * _GOLDEN % 1
        if paragraph.text and lot < shares.get(paragraph.source, 1):
            size = 1 + len(paragraph.text.encode(errors="replace")) // _BYTES_A_WORD
            kept.setdefault(paragraph.source, []).append((lot, size, paragraph))
            sizes[paragraph.source] += size
            total += size
        while total > MAX_WORDS:
            largest = max(sizes, key=sizes.__getitem__)
            shares[largest] = _THINNING * max(lot for lot, _, _ in kept[largest])
            kept[largest] = [entry for entry in kept[largest] if entry[0] < shares[largest]]
            sizes[largest] = sum(size for _, size, _ in kept[largest])
            total = sizes.total()
    return [paragraph for source in kept.values() for _, _, paragraph in source], not shares
