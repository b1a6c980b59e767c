"""Rows of a table as people and spreadsheets save them."""

import csv
import math
import re

SEPARATORS = ("\t", ";", ",", " ")

_NUMBER = re.compile(r"[-+]?(\d+(\.\d*|,\d+)?|\.\d+)([eE][-+]?\d+)?")
_SPACED_SEPARATOR = re.compile(r"\w[,;] +[^,;]*\w[,;] +[-\d]")


def split_cells(line: str, separator: str) -> list[str]:
    """The unquoted, trimmed cells of a line, without the empty ones at its end."""
    if separator == " ":
        if _SPACED_SEPARATOR.search(line):  # `tiger, cat, 7.35` is not three cells of this kind
            return [line]
        line = line.replace("\t", " ").strip()
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:  # a quotation mark that quotes nothing
        cells = line.split(None if separator == " " else separator)
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def parse_number(cell: str) -> float | None:
    """A finite number with a decimal point or comma, or None."""
    cell = cell.replace("−", "-")
    number = float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else math.nan
    return number if math.isfinite(number) else None
