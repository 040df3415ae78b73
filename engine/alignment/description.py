"""An alignment in words, as `misheard align` and `compare` print it."""

from collections.abc import Mapping
from typing import Any


def described(row: Mapping[Any, Any]) -> str:
    """One trial's alignment and phoneme scores, in three lines."""
    return (
        f"Stimulus  {row['stimulus_aligned']}\nResponse  {row['response_aligned']}\n"
        f"{row['phonemes_correct']} of {row['phonemes']} phonemes correct; "
        f"{row['substitutions']} substituted, {row['deletions']} deleted, "
        f"{row['insertions']} inserted."
    )
