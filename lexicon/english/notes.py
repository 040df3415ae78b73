"""What the researcher is told about the words that were not simply looked up."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from .vocabulary import OTHER_SCRIPT, Vocabulary


class WordNote(NamedTuple):
    """A row of words.csv."""

    word: str
    action: str
    replacement: str
    pronunciation: str
    occurrences: int
    comment: str
    sentence: str = ""


def word_notes(
    vocabulary: Vocabulary, counts: Mapping[str, int], others: Iterable[WordNote]
) -> list[WordNote]:
    """A note on each token that needs one, and the others: by action, the commonest first."""
    notes = [
        _note(vocabulary, token, count)
        for token, count in counts.items()
        if count and vocabulary.entries[token].action
    ]
    return sorted([*notes, *others], key=lambda x: (x.action, -x.occurrences, x.word, x.sentence))


def sentence_notes(
    vocabulary: Vocabulary,
    text: str,
    tokens: tuple[str, ...],
    words: Sequence[str],
    arpabet: Sequence[str],
    count: int,
) -> list[WordNote]:
    """A note on each word of a stimulus whose pronunciation belongs to that sentence."""
    given = vocabulary.by_sentence.get(tokens, {})
    said: dict[str, set[str]] = {}
    for word in {x for x in words if x in vocabulary.homographs or x in given}:
        said[word] = {sound for x, sound in zip(words, arpabet, strict=True) if x == word}
    # One pronunciation for a word that has two in the sentence would pin both.
    return [
        WordNote(word, "homograph", "", min(sounds) if len(sounds) == 1 else "", count, "", text)
        for word, sounds in said.items()
    ]


def tally(notes: list[WordNote]) -> str:
    """A sentence that counts the words of each action, or "" if there are none."""
    actions = Counter(note.action for note in notes if not note.sentence)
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
        comment = " or ".join(vocabulary.homographs[token][:2]) + ", by context"
    replacement = "" if words == (token,) else " ".join(words)
    # A pronunciation that is shown is pinned when the file is passed back.
    is_shown = action == "predicted" or vocabulary.is_pinned(token)
    return WordNote(
        token, action, replacement, " ".join(arpabet) if is_shown else "", count, comment
    )
