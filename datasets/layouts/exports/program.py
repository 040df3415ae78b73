"""What misheard may know of a program that saves trials."""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass

import pandas as pd

from ....lexicon import MisheardError
from ....lexicon.errors import named
from ...files.input_table import Table, header_key, listed

_RECORDING = re.compile(
    r"(?<=[\w)])\.(wav|mp[34]|m4[av]|flac|og[agv]|opus|aac|aiff?|avi|mov|mkv|wm[av]|mpe?g|webm)"
    r"(\?\S*)?$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Columns:
    """The columns of stimuli and responses, and the names of those that the user selects by."""

    stimulus: int
    response: int
    selected: Collection[str] = ()


@dataclass(frozen=True)
class Program:
    """One program's way of writing a table.

    Attributes
    ----------
    wrote
        Whether a table is this program's.
    prepared
        The table with one header, before any row is selected.
    decoded
        The table with its stimuli and responses as plain text. It refuses rows that may be no
        trials.
    subject
        The column of subjects, where none has a usual name.
    """

    wrote: Callable[[Table], bool]
    prepared: Callable[[Table], Table] = lambda table: table
    decoded: Callable[[Table, Columns], Table] = lambda table, columns: table
    subject: str = ""


def is_recording(name: str) -> bool:
    """Whether a text names a sound or video file."""
    return bool(_RECORDING.search(name))


def path_parts(name: str) -> tuple[str, ...]:
    """The folders and the name of a recording, without its extension."""
    parts = re.split(r"[/\\]+", _RECORDING.sub("", name))
    return tuple(part for part in parts if part not in ("", ".", "..")) or (name,)


def typed(keys: Iterable[str]) -> str:
    r"""The text that some key presses leave. ``\b`` is backspace."""
    text: list[str] = []
    for key in keys:
        if key == "\b":
            del text[-1:]
        elif key:
            text.append(key)
    return "".join(text).strip()


def refuse_mixed_events(table: Table, name: str, columns: Columns, answer: str) -> None:
    """Refuse rows of several kinds, as in a log of every screen. `answer` finds the likely one."""
    if header_key(name) in columns.selected or len(found := table.find(name)) != 1:
        return
    filled = ~(table.blank(columns.stimulus) & table.blank(columns.response))
    kinds = pd.Series(table.labels(found[0])[filled]).value_counts()
    if len(kinds) > 1:
        name = table.header[found[0]]
        likely = max(kinds.index, key=lambda kind: bool(re.search(answer, kind)))
        raise MisheardError(
            f"{table.name} has a row for each event, and not only for the answers: {name!r} is "
            f"{listed([f'{kind!r} in {n:,}' for kind, n in kinds.items()], 8)} rows. Keep the "
            f"answers, as with {named('where', f'{name}={likely}')}; repeat it for more kinds."
        )
