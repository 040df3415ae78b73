"""A key: the table that says what each id or recording stands for."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable

import numpy as np
import pandas as pd

from ...lexicon import MisheardError
from ...lexicon.errors import named
from ..files.input_table import Table, listed
from ..files.numerals import is_number
from ..files.reader import read_table, table_of_frame
from ..files.text import FilePath
from .columns import USUAL_NAMES, Parts
from .exports.excel import refuse_lost_text
from .exports.markup import plain_text
from .exports.program import is_recording, path_parts

_TEXT_NAMES = (*USUAL_NAMES["stimulus"], "text", "transcript", "word", "label")
_ID = re.compile(r"\S*[\d_/\\]\S*|([A-Za-z]+ ?\d+[ ,.-]*){1,3}")
_NUMBER = re.compile(
    r"\S*\d\S*|zero|oh|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|"
    r"(twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand"
)


class _Ids:
    """One column of a key, searched for an id as the experiment wrote it."""

    def __init__(self, labels: np.ndarray) -> None:
        self.exact, self.whole, self.ends = defaultdict(list), defaultdict(list), defaultdict(list)
        for row, label in enumerate(labels):
            if label:
                parts = _comparable(label)
                self.exact[label].append(row)
                self.whole[parts].append(row)
                for start in range(1, len(parts)):
                    self.ends[parts[start:]].append(row)

    def rows(self, label: str) -> list[int]:
        """Of two paths, one may lack the other's first folders or its extension."""
        if label in self.exact:
            return self.exact[label]
        parts = _comparable(label)
        found = (self.whole.get(parts[start:]) for start in range(len(parts)))
        return next(filter(None, found), None) or self.ends.get(parts, [])


class Key:
    """A table with a row for each stimulus: its id, its text and whatever else is known of it."""

    def __init__(self, source: FilePath | pd.DataFrame) -> None:
        self.table = (
            table_of_frame(source)
            if isinstance(source, pd.DataFrame)
            else read_table(source, known=("id", "item", "file", *_TEXT_NAMES))
        )
        self.ids = [_Ids(self.table.labels(i)) for i in range(len(self.table.header))]

    def holds(self, labels: Collection[str], name: str = "") -> tuple[int, set[str]]:
        """The key's column that has most of some ids, and those that it has."""
        found = [{label for label in labels if ids.rows(label)} for ids in self.ids]
        namesakes = self.table.find(name)
        best = max(range(len(found)), key=lambda i: (len(found[i]), i in namesakes))
        return best, found[best]

    def column_of_ids(self, table: Table, free: Iterable[int]) -> int:
        """The one column of some trials that the key explains. Numbers match only by name."""
        subjects = {i for name in USUAL_NAMES["subject"] for i in table.find(name)}
        scores = {}
        for column in set(free) - subjects:
            labels, name = set(table.labels(column)) - {""}, table.header[column]
            own, found = self.holds(labels, name)
            if found and (own in self.table.find(name) or not all(map(is_number, found))):
                scores[column] = len(found)
        if not scores:
            raise MisheardError(
                f"No column of {table.name} is sure to hold the ids of {self.table.name}. "
                f"{table.columns_listed()} Name one with {named('stimulus')}."
            )
        return max(sorted(scores), key=scores.__getitem__)

    def joined(
        self, table: Table, column: int, text_name: str | None, *, spelled: bool
    ) -> tuple[Table, int]:
        """The trials with the key's columns, and which of those holds the stimuli."""
        codes, labels = pd.factorize(table.labels(column))
        own, found = self.holds(set(labels) - {""}, table.header[column])
        if missing := [label for label in labels if label and label not in found]:
            raise self._lacking(table, column, missing)
        text = self._text_column(own, text_name)
        refuse_lost_text(self.table, text, is_typed=True)
        key = plain_text(self.table, text, spelled=spelled)
        # A trial without an id takes a last, empty row.
        cells = np.vstack([key.cells, np.full(len(key.header), "", dtype=object)])
        rows = np.array([self._row(label, own, text) if label else -1 for label in labels])[codes]
        stimulus = column
        for i, name in enumerate(key.header):
            values, namesakes = cells[rows, i], table.find(name)
            repeated = any((table.cells[:, j] == values).all() for j in namesakes)
            if i == text != own:
                stimulus = len(table.header)
            elif i == own or repeated or not name:
                continue
            table = table.adding(f"key_{name}" if namesakes else name, values)
        return table.noting(f"{table.header[column]!r} is looked up in {key.name}"), stimulus

    def _row(self, label: str, own: int, text: int) -> int:
        key, (first, *others) = self.table, self.ids[own].rows(label)
        for other in others:
            if (np.delete(key.cells[first] != key.cells[other], own)).any():
                raise MisheardError(
                    f"{key.name}, rows {key.rows[first]} and {key.rows[other]} both fit "
                    f"{label!r}, and differ. Give each stimulus one row, and an id of its own."
                )
        if not (key.cells[first, text] or "").strip():
            raise MisheardError(f"{key.locate(first, text)}: {label!r} has no text. Fill it in.")
        return first

    def _text_column(self, own: int, name: str | None) -> int:
        key = self.table
        if name:
            return key.column(name)
        others = [i for i in range(len(key.header)) if i != own and key.header[i]]
        others = [i for i in others if not any(map(is_recording, key.labels(i)))]
        usual = [i for name in _TEXT_NAMES for i in key.find(name) if i in others]
        wordy = [i for i in [own, *others] if np.mean([" " in x for x in key.labels(i)]) > 0.5]
        if own in wordy and not set(usual) & set(wordy) and _is_called(key, own, _TEXT_NAMES):
            return own  # the trials have the text, and the key only adds to it
        for found in ([i for i in usual if i in wordy], usual, others, wordy):
            if len(found) == 1:
                return found[0]
        raise MisheardError(
            f"It is not clear which column of {key.name} holds the stimuli. "
            f"{key.columns_listed()} Call that one 'stimulus'."
        )

    def _lacking(self, table: Table, column: int, missing: list[str]) -> MisheardError:
        row = int(np.argmax(table.labels(column) == missing[0]))
        remedy = (
            "The key's first row must name its columns, as in 'id,sentence'."
            if _Ids(np.array(self.table.header)).rows(missing[0])
            else "Add each to the key, or leave its rows out, as with "
            f"{named('where', f'{table.header[column]}!={missing[0]}')}."
        )
        return MisheardError(
            f"{table.locate(row, column)}: the key {self.table.name} has no row for "
            f"{listed(list(map(repr, missing)), 10)}. {remedy}"
        )


def refuse_ids(parts: Parts, *, spelled: bool) -> None:
    """Experiment programs often call a sound file or an id the stimulus. That was never said."""
    table, column = parts.table, parts.require("stimulus")
    stimuli = [cell.strip() for cell in pd.unique(table.cells[:, column])]
    recordings = list(filter(is_recording, stimuli))
    if recordings or (spelled and _are_ids(stimuli, table.cells[:, parts.require("response")])):
        what = "names of files" if recordings else "ids"
        raise MisheardError(
            f"{table.name}: the column {table.header[column]!r} holds {what}, such as "
            f"{(recordings or stimuli)[0]!r}, and not the words that were said. Give "
            f"{named('key')} a table of each one's text, or name the column that has it with "
            f"{named('stimulus')}."
        )


def _are_ids(stimuli: list[str], responses: np.ndarray) -> bool:
    """Whether stimuli look like codes, and the responses do not, as they would to digits."""
    answers = [re.findall(r"[^\s,.-]+", text.lower()) for text in filter(None, responses[:1000])]
    words = [word for answer in answers for word in answer]
    if 2 * sum(bool(_ID.fullmatch(text)) for text in stimuli) > len(stimuli):
        return 2 * sum(bool(_NUMBER.fullmatch(word)) for word in words) < max(len(words), 1)
    # Nobody answers single words with sentences that never have any of them.
    are_single = len(stimuli) > 1 and all(text.isalpha() and text.isascii() for text in stimuli)
    are_long = len(words) >= 3 * len(answers) > 0
    return are_single and are_long and set(map(str.lower, stimuli)).isdisjoint(words)


def _is_called(table: Table, column: int, names: Iterable[str]) -> bool:
    return any(column in table.find(name) for name in names)


def _comparable(label: str) -> tuple[str, ...]:
    """A spreadsheet turns the id 007 into 7, and pandas turns 7 into 7.0."""
    *folders, name = path_parts(label.casefold())
    whole = name.removesuffix(".0")
    return (*folders, whole.lstrip("0") if whole.isdecimal() else name)
