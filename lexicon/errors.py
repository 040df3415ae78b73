"""The error that every part of misheard raises for a mistake that the user can mend."""


class MisheardError(ValueError):
    """Bad input. The message names the cause, where it is, and the remedy."""
