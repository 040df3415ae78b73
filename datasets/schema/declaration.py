"""How a group of a study is declared."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Group:
    """One group of a study: what it holds, and the table that it is written as.

    Attributes
    ----------
    about
        What the group holds or, for a table, what it has a row for.
    columns
        Name and meaning of each variable that is a column of the table, in order. One that a
        study lacks is left out.
    rows
        The dimensions whose product gives the rows. Each is also a leading column, except
        ``trial`` and ``row``, which only number the rows.
    table
        The table's file name; empty where the group is not written as a table.
    present
        A variable that is zero or missing where there is no row, such as a count of trials.
    arrays
        Name, then dimensions and meaning, of each variable that is not a column.
    """

    about: str
    columns: dict[str, str] = field(default_factory=dict)
    rows: tuple[str, ...] = ()
    table: str = ""
    present: str = ""
    arrays: dict[str, tuple[tuple[str, ...], str]] = field(default_factory=dict)
