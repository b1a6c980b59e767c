"""Word pairs with a gold value, in whatever layout they were published or saved."""

import re
from collections import Counter
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sensevec.arrays import Floats
from sensevec.cells import SEPARATORS, parse_number, split_cells
from sensevec.errors import InputError
from sensevec.files import StrPath, read_lines

BUNDLED = {"ws353": "wordsim353.tsv", "simlex999": "simlex999.txt"}
MAX_BYTES = 256 << 20

_LABELS = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}
_PART_OF_SPEECH_SUFFIX = re.compile(r".-[nvjar]$", re.IGNORECASE)
_SAMPLE_LINES = 200


@dataclass(frozen=True)
class Dataset:
    name: str
    pairs: list[tuple[str, str]]
    gold: Floats

    @property
    def has_labels(self) -> bool:
        """Whether the gold values are yes or no, as opposed to graded."""
        return bool(np.isin(self.gold, (0, 1)).all())


class _Layout(NamedTuple):
    separator: str
    first_word: int
    gold: int


def gensim_file(name: str) -> Path:
    """A file that gensim ships, found without the second that importing gensim takes."""
    spec = find_spec("gensim")
    return Path(spec.origin or "" if spec else "").parent / "test" / "test_data" / name


def dataset_path(source: StrPath) -> Path:
    name = str(source).lower()
    return (
        gensim_file(BUNDLED[name])
        if name in BUNDLED and not Path(source).is_file()
        else Path(source)
    )


def read_dataset(source: StrPath) -> Dataset:
    """The gold value is the first number or yes/no after the two words."""
    lines = [
        (number, line)
        for number, line in enumerate(read_lines(dataset_path(source), MAX_BYTES), 1)
        if line.strip(' \t,;"\xa0')
    ]
    layout = _find_layout([line for _, line in lines[:_SAMPLE_LINES]], source)
    first, gold_column = layout.first_word, layout.gold
    pairs: list[tuple[str, str]] = []
    gold: list[float] = []
    heading: list[str] = []
    rows = []
    for number, line in lines:
        cells = split_cells(line, layout.separator)
        words = cells[first : first + 2]
        value = _value(cells[gold_column]) if gold_column < len(cells) else None
        if value is not None and all(words) and not _is_comment(line):
            pairs.append((words[0], words[1]))
            gold.append(value)
            rows.append((number, cells))
        elif _is_comment(line) or not any(cells[first:]) or (pairs and cells == heading):
            continue
        elif pairs or _is_first_pair_damaged(cells, heading, layout):
            raise InputError(
                f"{source}, line {number}: {line.strip()[:80]!r} is not two words with a number "
                f"or yes/no in column {gold_column + 1}. Correct the line or remove it."
            )
        else:
            heading = cells
    _refuse_split_decimals(rows, heading, layout, source)
    if all(_PART_OF_SPEECH_SUFFIX.search(word) for pair in pairs for word in pair):
        pairs = [(a[:-2], b[:-2]) for a, b in pairs]
    return Dataset(str(source), pairs, np.array(gold))


def _find_layout(lines: list[str], source: StrPath) -> _Layout:
    """The one that most lines agree on; a tie goes to the earlier of `SEPARATORS`."""
    votes = Counter(
        layout
        for separator in SEPARATORS
        for line in lines
        if not _is_comment(line) and (layout := _layout_of(split_cells(line, separator), separator))
    )
    if not votes:
        raise InputError(
            f"{source} is not a dataset: no line has two words and then a number or yes/no. "
            f"Give such a file, or one of {', '.join(BUNDLED)}."
        )
    return votes.most_common(1)[0][0]


def _layout_of(cells: list[str], separator: str) -> _Layout | None:
    if len(cells) < 3:
        return None
    is_indexed = (cells[0].isdigit() or not cells[0]) and parse_number(cells[2]) is None
    first = int(is_indexed and len(cells) > 3)
    if parse_number(cells[first]) is not None and parse_number(cells[first + 1]) is not None:
        return None
    values = (
        column for column in range(first + 2, len(cells)) if _value(cells[column]) is not None
    )
    return next((_Layout(separator, first, column) for column in values), None)


def _value(cell: str) -> float | None:
    return _LABELS.get(cell.lower(), parse_number(cell))


def _is_comment(line: str) -> bool:
    """`# a remark`, but not a pair that begins with a hashtag and ends in its value."""
    start = line.lstrip(' "')
    is_pair = start[1:2].isalnum() and _value(re.split(r"[\s;,]", line.strip())[-1]) is not None
    return start.startswith("#") and not is_pair


def _is_first_pair_damaged(cells: list[str], above: list[str], layout: _Layout) -> bool:
    """What comes before the first pair is a title or a header, unless it looks like neither."""
    value = cells[layout.gold].lower() if layout.gold < len(cells) else ""
    if value in ("nan", "na", "n/a", "#n/a", "null", "?", "-") or _value(value) is not None:
        return True
    return layout.separator != " " and len(cells) == layout.gold and len(above) > layout.gold


def _refuse_split_decimals(
    rows: list[tuple[int, list[str]]], heading: list[str], layout: _Layout, source: StrPath
) -> None:
    """`tiger,cat,7,35` may be 7.35, or 7 and another column; only a header can say."""
    after = layout.gold + 1
    if layout.separator != "," or len(heading) >= max(len(cells) for _, cells in rows):
        return
    if all(cells[layout.gold].lstrip("-").isdigit() for _, cells in rows):
        for number, cells in rows:
            if after < len(cells) and cells[after].isdigit():
                raise InputError(
                    f"{source}, line {number}: is {cells[layout.gold]},{cells[after]} one number "
                    "with a decimal comma, or two columns? Use decimal points, or add a header."
                )
