"""The error for a mistake that the user can mend, and how messages name the remedy."""

from collections.abc import Callable
from contextvars import ContextVar


class MisheardError(ValueError):
    """Bad input. The message names the cause, where it is, and the remedy."""


def _in_python(name: str, value: object) -> str:
    if "." in name:
        return name
    return f"{name}=" if value is None else f"{name}={value!r}"


# The command line sets this, so that its users read of flags and commands.
NAMING: ContextVar[Callable[[str, object], str]] = ContextVar("naming", default=_in_python)


def named(name: str, value: object = None) -> str:
    """A keyword, with any value, or a function, as the user would write it.

    Examples
    --------
    >>> named("n_trials"), named("sheet", "all"), named("datasets.read_trials")
    ('n_trials=', "sheet='all'", 'datasets.read_trials')
    """
    return NAMING.get()(name, value)
