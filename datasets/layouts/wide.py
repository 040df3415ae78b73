"""A row for each subject and a column for each stimulus, unfolded into trials."""

import re
from collections.abc import Collection
from dataclasses import replace
from pathlib import PurePath

import numpy as np

from ...lexicon import MisheardError
from ...lexicon.errors import named
from ..files.input_table import Table, listed
from ..files.limits import check_table
from ..files.numerals import is_number
from .exports import qualtrics
from .key import Key

_ABOUT_THE_SUBJECT = r"sex|gender|name|initials|group|list|language|date|timestamp|notes?|comments?"


def unfold(
    table: Table, labelling: Collection[int], key: Key | None, *, blanks_settled: bool
) -> Table:
    """The trials, whose last two columns are the stimulus's heading and the response.

    The columns in `labelling` are known to be no stimuli. Unless `blanks_settled`, empty cells
    that may never have been presented are refused.
    """
    free = [i for i, name in enumerate(table.header) if name and i not in labelling]
    table, items = _in_key(table, free, key) if key else _by_heading(table, free)
    if labelling:
        # A remark below the data has neither a subject nor an answer.
        table = table.without(
            table.cells[:, [*labelling, *items]].astype(bool).sum(axis=1) == 0, "no trial"
        )
    answers = table.cells[:, items].copy()
    absent = np.stack([table.blank(i) for i in items], axis=1)
    if (seen := answers == qualtrics.UNANSWERED).any():
        answers[seen] = ""
    else:
        broken_off = qualtrics.unfinished(table)
        if not blanks_settled:
            _refuse_lists(table.name, absent[~broken_off])
        absent &= broken_off[:, None]

    kept = [i for i in range(len(table.header)) if i not in items]
    check_table(table.name, answers.size, len(kept) + 2)
    header = [table.header[i] for i in kept]
    header = [
        f"{name}_input" if name.casefold() in ("item", "response") else name for name in header
    ]
    headings = np.tile(np.array(table.header, dtype=object)[items], len(table.rows))
    cells = np.repeat(table.cells[:, kept], len(items), axis=0)
    trials = replace(
        table,
        header=[*header, "item", "response"],
        cells=np.column_stack([cells, headings, answers.ravel()]),
        rows=np.repeat(table.rows, len(items)),
    )
    return trials.without(absent.ravel(), "a stimulus that was not presented")


def with_row_numbers(table: Table) -> Table:
    """The table with a column of subjects, for one that names none."""
    stem = PurePath(table.name).stem
    return table.adding("subject", [f"{stem} row {row}" for row in table.rows])


def _in_key(table: Table, free: list[int], key: Key) -> tuple[Table, list[int]]:
    own, found = key.holds({table.header[i] for i in free})
    if not found:
        raise MisheardError(
            f"No column of {table.name} is named in the key {key.table.name}. "
            f"{table.columns_listed()} Give the key a column of these names."
        )
    shapes = {re.sub(r"\d+", "0", name) for name in found}
    others = [table.header[i] for i in free if table.header[i] not in found]
    if alike := [name for name in others if re.sub(r"\d+", "0", name) in shapes]:
        table = table.noting(f"not in the key, and so no stimuli: {listed(alike, 20)}")
    used = {row for name in found for row in key.ids[own].rows(name)}
    if unused := [x for row, x in enumerate(key.table.labels(own)) if x and row not in used]:
        table = table.noting(f"no column for the key's {listed(unused, 20)}")
    return table, [i for i in free if table.header[i] in found]


def _by_heading(table: Table, free: list[int]) -> tuple[Table, list[int]]:
    """Without a key, a heading is the stimulus, unless the column is one such as age or sex."""
    answers = {i: set(table.labels(i)) - {"", qualtrics.UNANSWERED} for i in free}
    said = {word for i in free for cell in answers[i] for word in cell.casefold().split()}
    heard = [i for i in free if said & set(re.findall(r"[\w']+", table.header[i].casefold()))]
    if not heard or qualtrics.PROGRAM.wrote(table):
        raise MisheardError(
            f"The headings of {table.name} are not the stimuli. {table.columns_listed()} Give "
            f"{named('key')} a table with each stimulus's heading and its text."
        )
    length = np.median([len(table.header[i].split()) for i in heard])

    def is_stimulus(i: int) -> bool:
        name = table.header[i]
        if answers[i] and all(map(is_number, answers[i])) and not is_number(name):
            return False
        echoed = set(re.findall(r"[\w']+", name.casefold())) & set(
            " ".join(answers[i]).casefold().split()
        )
        if name.endswith(("?", ":")) and answers[i] and not echoed:
            return False  # a question to the subject
        if length > 2:
            return len(name.split()) > (1 if i in heard else 2)
        return i in heard or not re.fullmatch(_ABOUT_THE_SUBJECT, name, re.IGNORECASE)

    items = list(filter(is_stimulus, free)) or heard
    if others := [repr(table.header[i]) for i in free if i not in items]:
        table = table.noting(f"not taken for stimuli: {listed(others, 20)}")
    return table, items


def _refuse_lists(name: str, blank: np.ndarray) -> None:
    """Where subjects heard different lists, an empty cell is no wrong answer."""
    given = (~blank[:, (~blank).sum(axis=0) >= 2]).astype(float)
    subjects, totals = len(given), given.sum(axis=0)
    apart = (given.T @ given == 0).mean() if given.size else 0
    # The chance that two stimuli would share no answer, if blanks fell anywhere.
    by_chance = ((1 - totals / subjects)[:, None] ** totals).mean() if given.size else 0
    if (apart > 0.2 and apart > 1.5 * by_chance) or (subjects > 1 and blank.mean() > 0.5):
        raise MisheardError(
            f"{name} has {blank.mean():.0%} empty cells, as if subjects were given different "
            f"stimuli. Write {qualtrics.UNANSWERED} where a stimulus was presented but not "
            "answered (Qualtrics can, as it exports), and the empty cells will be left out. Or "
            f"leave out every empty cell with {named('where', 'response!=')}."
        )
