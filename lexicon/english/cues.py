"""Tests of a word's place in its sentence, from which a homograph's rule is built."""

from collections.abc import Callable, Sequence

from .grammar import DETERMINERS, word_after, word_before, word_set
from .word_list import tag

Test = Callable[[Sequence[str], int], bool]


def is_about(cues: str, unless: str = "") -> Test:
    """Whether the sentence has more words of one sense's topic than of the other's."""
    ours, theirs = word_set(cues), word_set(unless)

    def test(words: Sequence[str], position: int) -> bool:
        near = words[max(position - 8, 0) : position + 9]
        found = {*near, *(word.removesuffix("s") for word in near)}
        return len(ours & found) > len(theirs & found)

    return test


def precedes(cues: str) -> Test:
    wanted = word_set(cues)
    return lambda words, position: word_after(words, position) in wanted


def follows(cues: str) -> Test:
    wanted = word_set(cues)
    return lambda words, position: word_before(words, position) in wanted


def either(*tests: Test) -> Test:
    return lambda words, position: any(test(words, position) for test in tests)


def both(*tests: Test) -> Test:
    return lambda words, position: all(test(words, position) for test in tests)


def is_not(test: Test) -> Test:
    return lambda words, position: not test(words, position)


def modifies_noun(words: Sequence[str], position: int) -> bool:
    return tag(word_after(words, position)).startswith("NN")


def follows_determiner(words: Sequence[str], position: int) -> bool:
    before = word_before(words, position)
    return before in DETERMINERS or tag(before) == "JJ"


def is_last(words: Sequence[str], position: int) -> bool:
    return position == len(words) - 1
