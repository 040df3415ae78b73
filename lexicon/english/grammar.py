"""Whether a word is used as a verb, from the usual parts of speech of the words around it."""

from collections.abc import Sequence

from .word_list import tag


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


DETERMINERS = word_set("a an the my your his her its our their no any some every each another")
HAVE = word_set("have has had having i've you've we've they've haven't hasn't hadn't")
BE = word_set(
    "is are was were be been being am it's that's he's she's i'm we're you're they're isn't "
    "aren't wasn't weren't"
)
MODALS = word_set(
    "to will would can could shall should may might must do does did don't doesn't didn't won't "
    "can't cannot couldn't wouldn't shouldn't mustn't please let's i'll you'll he'll she'll "
    "we'll they'll i'd you'd we'd they'd"
)
_SUBJECTS = word_set("i you we they he she it who me him us them")
_OBJECTS = DETERMINERS | word_set("it me him us them you this these those")
_PARTICLES = word_set("up down out off away around round apart through")
_ADVERBS = word_set("not never always often also just already then still sometimes ever all both")
_DEGREE = word_set("very so too quite how as more most much little what")


def word_before(words: Sequence[str], position: int) -> str:
    """The word before this one, passing over adverbs; "" at the start."""
    for word in reversed(words[max(position - 3, 0) : position]):
        if word not in _ADVERBS and not (word.endswith("ly") and tag(word) == "RB"):
            return word
    return ""


def word_after(words: Sequence[str], position: int) -> str:
    return words[position + 1] if position + 1 < len(words) else ""


def is_verb(words: Sequence[str], position: int) -> bool:
    """Whether the word at `position`, which may or may not be a verb, is one here.

    >>> is_verb("farmers produce wheat".split(), 1), is_verb("the farm produce is good".split(), 2)
    (True, False)
    """
    before, after = word_before(words, position), word_after(words, position)
    kind = "POS" if before.endswith("'s") else tag(before)
    has_object = after in _OBJECTS
    if before in MODALS or before in _SUBJECTS:
        return after != "of" and after not in BE
    if before in DETERMINERS or before in _DEGREE or before in BE or kind in ("POS", "CD"):
        return before == "her" and has_object
    if kind == "IN" and before != "that":
        return False
    if not before and tag(words[position]) in ("NNS", "VBZ"):
        return False  # no command ends in -s
    if not before and tag(after) == "CC":
        return False
    if has_object or (after == "to" and not before):
        return True
    if kind == "CC":
        return after in _PARTICLES or (position > 1 and tag(words[position - 2]).startswith("VB"))
    if (
        kind.startswith(("JJ", "VB", "DT"))
        or after == "of"
        or _is_finite(after)
        or tag(after) == "VBN"
    ):
        return False
    # At the start or after a noun, it is the verb if the clause has no other.
    if after in _PARTICLES:
        return True
    clause = (
        words[max(position - 5, 0) : position + 4] if before else words[position : position + 3]
    )
    others = [word for word in clause if word != words[position]]
    return bool(after or kind == "NNS") and not any(map(_is_finite, others))


def _is_finite(word: str) -> bool:
    is_auxiliary = word in BE or word in HAVE or (word in MODALS and word not in ("to", "please"))
    return is_auxiliary or tag(word) in ("VBD", "VBZ")
