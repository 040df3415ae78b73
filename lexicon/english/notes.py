"""What the researcher is told about the words that were not simply looked up."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from .homographs import HOMOGRAPHS
from .vocabulary import OTHER_SCRIPT, Vocabulary


class WordNote(NamedTuple):
    """A row of words.csv."""

    word: str
    action: str
    replacement: str
    pronunciation: str
    occurrences: int
    comment: str


def word_notes(vocabulary: Vocabulary, counts: Mapping[str, int]) -> list[WordNote]:
    """A note on each token that needs one: by action, and then the commonest first."""
    notes = [
        _note(vocabulary, token, count)
        for token, count in counts.items()
        if count and vocabulary.entries[token].action
    ]
    return sorted(notes, key=lambda note: (note.action, -note.occurrences, note.word))


def tally(notes: list[WordNote]) -> str:
    """A sentence that counts the words of each action, or "" if there are none."""
    actions = Counter(note.action for note in notes)
    done = ", ".join(f"{action} {count:,}" for action, count in actions.items())
    return done and f"Distinct words to check: {done}."


def script_warning(notes: list[WordNote]) -> str:
    """A sentence that reports the text in other scripts, or "" if there was none."""
    foreign = [note.word for note in notes if note.comment == OTHER_SCRIPT]
    examples = ", ".join(word[:20] for word in foreign[:5])
    return (
        examples
        and f"Text in another script adds no phonemes ({len(foreign):,} distinct): {examples}."
    )


def _note(vocabulary: Vocabulary, token: str, count: int) -> WordNote:
    words, arpabet, action, comment = vocabulary.entries[token]
    if action == "homograph":
        used = vocabulary.settled.get(token)
        comment = " or ".join(HOMOGRAPHS[token][:2])
        comment += f"; {used} throughout" if used else ", by context"
    replacement = "" if words == (token,) else " ".join(words)
    # A pronunciation that is shown is pinned when the file is passed back.
    is_shown = action == "predicted" or vocabulary.is_pinned(token)
    return WordNote(
        token, action, replacement, " ".join(arpabet) if is_shown else "", count, comment
    )
