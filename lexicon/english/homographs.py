"""Words with two pronunciations, and the choice between them by the neighbouring words."""

from collections.abc import Sequence
from typing import NamedTuple


class Homograph(NamedTuple):
    """Two pronunciations in ARPAbet, and the words before or after that call for the second."""

    usual: str
    other: str
    after: frozenset[str]
    before: frozenset[str] = frozenset()


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_NOUN = _words("a an the my your his her its our their no any some every of in for much little")
_VERB = _words(
    "to i you we they will would can could shall should may might must don't doesn't didn't "
    "won't can't cannot please let's i'll you'll he'll she'll we'll they'll"
)
_THIRD_PERSON = _words("he she it who")
_BE = _words("is are was were be been being am it's that's")
_PAST = _BE | _words("have has had having i've you've we've they've he she well already")


def _noun(noun: str, verb: str) -> Homograph:
    return Homograph(noun, verb, _VERB)


def _verb(verb: str, noun: str) -> Homograph:
    return Homograph(verb, noun, _NOUN)


HOMOGRAPHS = {
    "read": Homograph("R IY1 D", "R EH1 D", _PAST),
    "live": Homograph(
        "L IH1 V", "L AY1 V", _NOUN | _BE, _words("music show concert broadcast wire bait band")
    ),
    "lives": Homograph(
        "L AY1 V Z", "L IH1 V Z", _THIRD_PERSON, _words("in on at near with here there alone")
    ),
    "wind": Homograph("W IH1 N D", "W AY1 N D", _VERB, _words("up down the your my")),
    "winds": Homograph("W IH1 N D Z", "W AY1 N D Z", _THIRD_PERSON, _words("up down through")),
    "wound": Homograph("W UW1 N D", "W AW1 N D", _words("he she i they we"), _words("up around")),
    "close": Homograph(
        "K L OW1 Z",
        "K L OW1 S",
        _NOUN | _BE | _words("very so too quite how as came come get got stay"),
        _words("to by enough together behind beside"),
    ),
    "use": Homograph("Y UW1 Z", "Y UW1 S", _NOUN | _words("what good make"), _words("of")),
    "uses": _verb("Y UW1 Z IH0 Z", "Y UW1 S IH0 Z"),
    "lead": Homograph("L IY1 D", "L EH1 D", _words("of like"), _words("pipe pencil paint weight")),
    "tear": Homograph("T EH1 R", "T IH1 R", _words("single"), _words("fell rolled gas drop")),
    "tears": Homograph("T IH1 R Z", "T EH1 R Z", _THIRD_PERSON, _words("up apart off")),
    "bow": Homograph("B OW1", "B AW1", _VERB, _words("down to")),
    "dove": Homograph("D AH1 V", "D OW1 V", _words("he she i they we"), _words("into in off")),
    "bass": Homograph("B EY1 S", "B AE1 S", _words("sea striped"), _words("fish fishing")),
    "house": Homograph("HH AW1 S", "HH AW1 Z", _words("will can would could must")),
    "minute": Homograph("M IH1 N AH0 T", "M AY0 N UW1 T", _words("very most"), _words("detail")),
    "st": Homograph("S T R IY1 T", "S EY1 N T", _words("of at in to"), _words("john paul peter")),
    "abuse": _noun("AH0 B Y UW1 S", "AH0 B Y UW1 Z"),
    "excuse": _verb("IH0 K S K Y UW1 Z", "IH0 K S K Y UW1 S"),
    "refuse": _verb("R IH0 F Y UW1 Z", "R EH1 F Y UW2 S"),
    "produce": _verb("P R AH0 D UW1 S", "P R OW1 D UW0 S"),
    "permit": _verb("P ER0 M IH1 T", "P ER1 M IH2 T"),
    "suspect": _verb("S AH0 S P EH1 K T", "S AH1 S P EH2 K T"),
    "conduct": _noun("K AA1 N D AH0 K T", "K AH0 N D AH1 K T"),
    "contract": _noun("K AA1 N T R AE2 K T", "K AH0 N T R AE1 K T"),
    "desert": _noun("D EH1 Z ER0 T", "D IH0 Z ER1 T"),
    "object": _noun("AA1 B JH EH0 K T", "AH0 B JH EH1 K T"),
    "present": _noun("P R EH1 Z AH0 N T", "P R IY0 Z EH1 N T"),
    "progress": _noun("P R AA1 G R EH2 S", "P R AH0 G R EH1 S"),
    "project": _noun("P R AA1 JH EH0 K T", "P R AH0 JH EH1 K T"),
    "rebel": _noun("R EH1 B AH0 L", "R IH0 B EH1 L"),
    "record": _noun("R EH1 K ER0 D", "R IH0 K AO1 R D"),
    "separate": _noun("S EH1 P ER0 IH0 T", "S EH1 P ER0 EY2 T"),
    "subject": _noun("S AH1 B JH IH0 K T", "S AH0 B JH EH1 K T"),
    "content": Homograph("K AA1 N T EH0 N T", "K AH0 N T EH1 N T", _BE, _words("with to")),
}


def reading(words: Sequence[str], position: int) -> str:
    """The pronunciation of the homograph at `position`. Case and punctuation play no part.

    >>> reading(["i", "have", "read", "it"], 2)
    'R EH1 D'
    """
    usual, other, after, before = HOMOGRAPHS[words[position]]
    previous = words[position - 1] if position else ""
    following = words[position + 1] if position + 1 < len(words) else ""
    return other if previous in after or following in before else usual
