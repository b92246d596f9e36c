"""From a cell as it was saved to the value that it stands for. Each function raises ValueError with the cause."""

import ast
import json
import math
import re
import warnings
from decimal import Decimal
from typing import Any

from submissions.errors import quoted

_FLOAT_ID = re.compile(r"(0|[1-9][0-9]*)\.0+")
_EXPONENT_ID = re.compile(r"[0-9]\.[0-9]+[eE]\+[0-9]{1,2}")
_NUMBER = re.compile(r"[-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d+)?")
_THOUSANDS_OR_DECIMAL = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_TRUTH = {"true": True, "yes": True, "1": True, "1.0": True, "false": False, "no": False, "0": False, "0.0": False}


def single(value: Any) -> Any:
    """The value inside a one-element list, which some runs have in place of a value."""
    return value[0] if isinstance(value, list) and len(value) == 1 else value


def exact_id(value: Any) -> str:
    """An id as text: `2892036907.0` gives `2892036907`, while `007` and `null` stay as they are."""
    value = single(value)
    if isinstance(value, str):
        value = value.strip()
        if "\0" in value:
            raise ValueError(f"{quoted(value)} holds a NUL character")
        if "." not in value:
            return value
        if whole := _FLOAT_ID.fullmatch(value):
            return whole[1]
        if not _EXPONENT_ID.fullmatch(value):
            return value
        if Decimal(value).as_tuple().exponent == 0:
            return str(int(Decimal(value)))
    elif isinstance(value, int) and not isinstance(value, bool):
        return str(value)
    elif not isinstance(value, float) or not math.isfinite(value):
        raise ValueError(f"{quoted(value)} is not an id")
    elif abs(value) < 2**53:
        return str(int(value)) if value.is_integer() else str(value)
    raise ValueError(f"{quoted(value)} was rounded when it was saved as a number; save the ids as text")


def to_text(value: Any) -> str:
    value = single(value)
    if isinstance(value, str):
        return value
    if isinstance(value, int | float):  # a spreadsheet stores a text such as "12" as a number
        return str(value)
    raise ValueError(f"{quoted(value)} is not a text")


def to_number(value: Any) -> float:
    """A finite number. A decimal comma is read, except where it could be a thousands comma."""
    number = single(value)
    if isinstance(number, str) and _NUMBER.fullmatch(number := number.strip()):
        if _THOUSANDS_OR_DECIMAL.fullmatch(number):
            raise ValueError(f"{quoted(value)} could have a decimal or a thousands comma; write it with a point")
        number = float(number.replace(",", "."))
    if isinstance(number, bool) or not isinstance(number, int | float) or not abs(number) < 1e308:
        raise ValueError(f"{quoted(value)} is not a number")
    return float(number)


def to_integer(value: Any) -> int:
    number = float(value) if isinstance(value, bool) else to_number(value)
    if not number.is_integer():
        raise ValueError(f"{quoted(value)} is not a whole number")
    return int(number)


def to_flag(value: Any) -> bool:
    try:
        return _TRUTH[str(single(value)).strip().lower()]
    except KeyError:
        raise ValueError(f"{quoted(value)} is neither true nor false") from None


def to_list(value: Any) -> list[Any]:
    """A list, also from a cell that spells one in JSON or Python. Any other value is a list of one."""
    if isinstance(value, str) and re.match(r"""\s*\[\s*(["']|None|null|\]\s*$)""", value):
        for parse in (json.loads, ast.literal_eval):
            try:
                with warnings.catch_warnings(action="ignore"):  # about backslashes in the user's text
                    return list(parse(value.strip()))
            except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
                continue
        raise ValueError(f"{quoted(value)} starts as a list, but is not one")
    return value if isinstance(value, list) else [value]
