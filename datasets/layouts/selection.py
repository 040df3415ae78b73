"""Keep the rows that the user asks for."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from ...lexicon import MisheardError
from ...lexicon.errors import named
from ..files.input_table import Table, header_key, listed, tidy
from ..files.numerals import parse_number

Where = str | Sequence[str] | Mapping[str, Any] | None

_CLAUSE = re.compile(r"(.+?)(!=|==?)(.*)", re.DOTALL)


@dataclass
class Rule:
    """The values of one column to keep, or to leave out, and those that it has been seen with."""

    column: str
    keeps: bool
    values: list[str] = field(default_factory=list)
    matched: set[str] = field(default_factory=set)
    seen: dict[str, None] = field(default_factory=dict)

    def unwanted(self, table: Table) -> np.ndarray:
        codes, labels = pd.factorize(table.labels(table.column(self.column)))
        self.seen |= dict.fromkeys(labels)
        found = np.zeros(len(labels), dtype=bool)
        for value in self.values:
            same = labels == value
            if not same.any():
                loose = _loosely("" if value == "NA" and table.quotes_text else value)
                same = np.array([_loosely(label) == loose for label in labels], dtype=bool)
            found |= same
            if same.any():
                self.matched.add(value)
        return found[codes] != self.keeps

    def reason(self) -> str:
        values = " or ".join(value or "blank" for value in self.values)
        return f"{self.column} is {'not ' if self.keeps else ''}{values}"


class Selection:
    """The clauses ``COL=VALUE`` and ``COL!=VALUE``, applied to each file in turn."""

    def __init__(self, where: Where) -> None:
        rules: dict[tuple[str, bool], Rule] = {}
        for clause in clauses(where):
            if not (match := _CLAUSE.fullmatch(clause)):
                raise MisheardError(
                    f"{named('where', clause)} is not of the form COL=VALUE or COL!=VALUE. Write "
                    f"one such as {named('where', 'block!=practice')}."
                )
            column, keeps = tidy(match[1]), match[2] != "!="
            rule = rules.setdefault((header_key(column), keeps), Rule(column, keeps))
            rule.values.append(tidy(match[3]))
        self.rules = list(rules.values())
        self.columns = {header_key(rule.column) for rule in self.rules}
        # Those of which the user has said exactly what to keep, or has chosen by being filled.
        self.kept_by = {
            header_key(rule.column) for rule in self.rules if rule.keeps or "" in rule.values
        }
        self.left_out: Counter[str] = Counter()

    def early(self, table: Table) -> tuple[Table, list[Rule]]:
        """Apply the rules for a file's own columns. The others wait for the key and the name."""
        waiting = [rule for rule in self.rules if not table.find(rule.column)]
        return self.apply(table, [rule for rule in self.rules if rule not in waiting]), waiting

    def apply(self, table: Table, rules: Sequence[Rule]) -> Table:
        """The rows that pass every rule."""
        kept = np.ones(len(table.rows), dtype=bool)
        for rule in rules:
            if not table.find(rule.column):
                raise MisheardError(
                    f"{table.name} has no column {rule.column!r}, which {named('where')} names. "
                    f"{table.columns_listed()}"
                )
            unwanted = rule.unwanted(table) & kept
            self.left_out[rule.reason()] += int(unwanted.sum())
            kept &= ~unwanted
        if kept.all():
            return table
        return replace(table, cells=table.cells[kept], rows=table.rows[kept])

    def check(self, *, any_left: bool) -> None:
        """Refuse a value that no row has: a misspelt exclusion would go unnoticed."""
        for rule in self.rules:
            for value in rule.values if rule.seen else []:
                if value not in rule.matched and (value or rule.keeps):
                    raise MisheardError(
                        f"No row has {value!r} in the column {rule.column!r}, whose values are "
                        f"{listed(list(map(repr, rule.seen)), 12)}. Give {named('where')} one of "
                        "them, and repeat it for each further value."
                    )
        if not any_left:
            raise MisheardError(f"No row passes every {named('where')}. Give fewer of them.")


def clauses(where: Where) -> list[str]:
    """One clause, several, or the values to keep by column, as a list of clauses."""
    if isinstance(where, Mapping):
        return [f"{name}={value}" for name in where for value in np.atleast_1d(where[name])]
    return [where] if isinstance(where, str) else list(where or [])


def _loosely(label: str) -> str | float:
    """TRUE is True and -6.0 is -6, but the subject 007 is not 7."""
    number = None if re.match(r"0\d", label) else parse_number(label.replace(",", "."), ".")
    return label.casefold() if number is None else number
