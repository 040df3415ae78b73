"""Read JSON: a list of records, one record to a line, or a list for each column."""

import json
import re
from typing import Any

import numpy as np

from ...lexicon import MisheardError
from .limits import check_table

_VISIBLE = re.compile(r"\S")
# JSON can escape these, but no file of results could hold them.
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")


def read_records(name: str, text: str) -> tuple[list[str], np.ndarray]:
    """The names and cells of the columns. Numbers stay as written, and null is None."""
    records = [_flattened(record) for record in _records_in(name, _documents(name, text))]
    header = list(dict.fromkeys(key for record in records for key in record))
    check_table(name, len(records), len(header))
    cells = np.empty((len(records), len(header)), dtype=object)
    for column, key in enumerate(header):
        cells[:, column] = [_cell(record.get(key)) for record in records]
    return [_NOT_TEXT.sub("\ufffd", key) for key in header], cells


def _documents(name: str, text: str) -> list[Any]:
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None)
    documents, position = [], 0
    try:
        while start := _VISIBLE.search(text, position):
            document, position = decoder.raw_decode(text, start.start())
            documents.append(document)
    except (json.JSONDecodeError, RecursionError) as error:
        raise MisheardError(
            f"{name} is not valid JSON: {error}. Mend it there, or export it again."
        ) from error
    return documents


def _records_in(name: str, value: Any) -> list[dict[str, Any]]:
    if isinstance(value, list) and len(value) == 1 and _is_a_whole_table(value[0]):
        return _records_in(name, value[0])
    if _is_list_of(dict, value):
        return value
    if isinstance(value, dict):
        tables = [key for key, part in value.items() if part and _is_list_of(dict, part)]
        if len(tables) == 1:
            # What stands beside the list, such as the subject, holds for each of its records.
            common = {key: part for key, part in value.items() if isinstance(part, str)}
            return [common | record for record in value[tables[0]]]
        if tables:
            raise MisheardError(
                f"{name} holds several lists of records: {', '.join(map(repr, tables))}. "
                "Save each as a file of its own."
            )
        if _is_numbered(value):
            return _records_in(name, list(value.values()))
        # pandas writes each column as an object whose keys number the rows.
        columns = [[*part.values()] if _is_numbered(part) else part for part in value.values()]
        if _is_list_of(list, columns) and len(set(map(len, columns))) == 1:
            return [dict(zip(value, row, strict=True)) for row in zip(*columns, strict=True)]
    raise MisheardError(
        f"{name} holds no table. JSON must be a list of records, such as "
        '[{"stimulus": "a cat", "response": "a hat"}].'
    )


def _is_a_whole_table(value: Any) -> bool:
    """Whether a file's only document is more than one record."""
    if isinstance(value, dict):
        parts = list(value.values())
        return (
            _is_numbered(value)
            or all(isinstance(part, list) or _is_numbered(part) for part in parts)
            or any(part and _is_list_of(dict, part) for part in parts)
        )
    return isinstance(value, list)


def _is_numbered(value: Any) -> bool:
    return isinstance(value, dict) and bool(value) and all(map(str.isdigit, value))


def _is_list_of(kind: type, value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, kind) for item in value)


def _flattened(record: dict[str, Any]) -> dict[str, Any]:
    """A nested object's fields become columns named ``outer.inner``."""
    flat = {}
    for key, value in record.items():
        if isinstance(value, dict):
            flat |= {f"{key}.{inner}": part for inner, part in value.items()}
        else:
            flat[key] = value
    return flat


def _cell(value: Any) -> str | None:
    if value is None:
        return None
    return _NOT_TEXT.sub("\ufffd", value) if isinstance(value, str) else json.dumps(value)
