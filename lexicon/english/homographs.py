"""Words with two pronunciations, and the choice between them in each sentence."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from .cues import (
    Test,
    both,
    either,
    follows,
    follows_determiner,
    is_about,
    is_last,
    is_not,
    modifies_noun,
    precedes,
)
from .dictionary import read_entries, regular
from .grammar import BE, HAVE, MODALS, is_verb, word_after, word_before
from .morphology import inflected
from .syllables import syllable_sound
from .word_list import tag


class Homograph(NamedTuple):
    """Two pronunciations in ARPAbet, and the test of a word's place that calls for the second."""

    usual: str
    other: str
    is_other: Test = is_verb


def _is_past(words: Sequence[str], position: int) -> bool:
    """Whether "read" is a past tense or a participle."""
    before = word_before(words, position)
    earlier = words[max(position - 6, 0) : position]
    if before in HAVE or before in BE or before == "well":
        return True
    # A question puts the auxiliary before the subject, and "and" carries it on.
    auxiliaries = [word for word in earlier if word in MODALS - {"to"} or word in HAVE]
    if not before or before in MODALS or follows_determiner(words, position):
        return False
    if (
        auxiliaries
        or before in ("me", "him", "us", "them")
        or (before == "and" and "to" in earlier)
    ):
        return bool(auxiliaries) and auxiliaries[-1] in HAVE
    if _PAST_TIME(words, position) or any(
        tag(x) == "VBD" for x in [*earlier, *words[position:][:7]]
    ):
        return True
    # In the present, a singular subject would have "reads".
    is_plural = before in ("i", "you", "we", "they") or tag(before) == "NNS"
    return not is_plural and tag(before) not in ("CC", "RB", "VB", "WRB")


def _is_saint(words: Sequence[str], position: int) -> bool:
    """A saint's name follows, and a street's name comes before."""
    before, after = word_before(words, position), word_after(words, position)
    if not after:
        return False
    if not before or tag(before) in ("IN", "TO", "DT", "CC") or tag(before).startswith("VB"):
        return True
    return after.endswith("'s") or tag(after) in ("", "NNP")


def is_among_syllables(words: Sequence[str], _: int) -> bool:
    return all(map(syllable_sound, words))


_PAST_TIME = is_about("yesterday last ago already once earlier")
_AFTER_MODAL = follows(" ".join(MODALS))
_METAL = is_about(
    "pipe pencil paint weight heavy metal poison poisoning bullet roof copper zinc tin iron gold "
    "solder petrol gasoline acid shot sinker molten made toxic ore balloon level contain",
    unless="dog take took taken race team singer role into follow",
)
_BENDING = is_about(
    "take took taken taking actor actress stage audience curtain applause ship boat stern deck "
    "wave vessel sailor deep low polite king queen dancer performer final gave",
    unless="arrow tie tied ribbon hair violin cello string archer hunter gift wore",
)
_RIP = is_about(
    "shirt dress cloth fabric paper page sleeve coat jacket jean trouser pant sail curtain wear "
    "muscle ligament mend mended sew sewed fix repair net tent skirt seam sheet bag patch",
    unless="eye cheek cry cried face shed wipe wiped wept rolled joy",
)
_QUARREL = is_about(
    "blazing furious angry argument quarrel terrible awful huge flaming over about neighbour noisy "
    "couple money",
    unless="of seat front back boat first second last oar in",
)
_FISH = is_about(
    "fish fishing fisherman caught catch sea lake river striped trout bait grilled pond swam "
    "hooked ate angler largemouth",
    unless="guitar play played drum sing voice band",
)
_TINY = precedes(
    "detail details amount amounts particle particles trace traces quantity quantities change "
    "changes difference differences speck specks crack cracks insect insects organisms fraction"
)

# Those that the list of nouns and verbs in homographs.dict lacks, or that need more than grammar.
BY_HAND = {
    "read": Homograph("R IY1 D", "R EH1 D", _is_past),
    "reread": Homograph("R IY0 R IY1 D", "R IY0 R EH1 D", _is_past),
    "live": Homograph(
        "L IH1 V",
        "L AY1 V",
        either(
            both(is_not(is_verb), is_not(precedes("in with at near here there alone long and"))),
            precedes("music bait wire wires broadcast television tv concert animals"),
            follows("went broadcast is was"),
        ),
    ),
    "lives": Homograph(
        "L AY1 V Z",
        "L IH1 V Z",
        either(
            is_verb, both(precedes("in on near with here alone next"), is_not(follows_determiner))
        ),
    ),
    "wind": Homograph("W IH1 N D", "W AY1 N D"),
    "wound": Homograph(
        "W UW1 N D",
        "W AW1 N D",
        either(
            both(is_verb, is_not(_AFTER_MODAL)),
            precedes("up around round tightly"),
            follows("had was is"),
        ),
    ),
    "close": Homograph(
        "K L OW1 S",
        "K L OW1 Z",
        either(
            both(is_verb, is_not(precedes("to by together behind beside enough"))),
            _AFTER_MODAL,
            both(follows("a the"), either(precedes("of"), is_last)),
        ),
    ),
    "closer": Homograph("K L OW1 S ER0", "K L OW1 Z ER0", follows("door")),
    "use": Homograph("Y UW1 S", "Y UW1 Z"),
    "lead": Homograph(
        "L IY1 D", "L EH1 D", both(is_not(is_verb), either(_METAL, follows("of like")))
    ),
    "tear": Homograph("T IH1 R", "T EH1 R", either(is_verb, _RIP)),
    "bow": Homograph("B OW1", "B AW1", either(is_verb, _BENDING)),
    "row": Homograph(
        "R OW1",
        "R AW1",
        both(
            is_not(is_verb), either(_QUARREL, both(is_about("had having", "of in"), follows("a")))
        ),
    ),
    "sow": Homograph("S OW1", "S AW1", follows_determiner),
    "dove": Homograph(
        "D AH1 V",
        "D OW1 V",
        either(is_verb, both(precedes("into under for"), is_not(follows_determiner))),
    ),
    "bass": Homograph("B EY1 S", "B AE1 S", _FISH),
    "house": Homograph(
        "HH AW1 S", "HH AW1 Z", both(is_verb, either(_AFTER_MODAL, follows("they we")))
    ),
    "minute": Homograph(
        "M IH1 N AH0 T", "M AY0 N UW1 T", either(_TINY, follows("very most so is are was were"))
    ),
    "polish": Homograph(
        "P AA1 L IH0 SH",
        "P OW1 L IH0 SH",
        both(
            is_not(is_verb),
            either(
                follows("speak speaks spoke is in"),
                both(modifies_noun, is_not(precedes("remover"))),
            ),
        ),
    ),
    "resume": Homograph("R IH0 Z UW1 M", "R EH1 Z AH0 M EY2", follows_determiner),
    "invalid": Homograph(
        "IH0 N V AE1 L AH0 D",
        "IH1 N V AH0 L AH0 D",
        both(follows_determiner, is_not(modifies_noun)),
    ),
    "content": Homograph(
        "K AA1 N T EH0 N T",
        "K AH0 N T EH1 N T",
        follows(" ".join(BE) + " feel felt seem seemed seems looked quite very"),
    ),
    "learned": Homograph("L ER1 N D", "L ER1 N IH0 D", follows("a the very most my")),
    "aged": Homograph("EY1 JH D", "EY1 JH IH0 D", follows("an the his her my")),
    "crooked": Homograph("K R UH1 K IH0 D", "K R UH1 K T", follows("he she")),
    "st": Homograph("S T R IY1 T", "S EY1 N T", _is_saint),
}


@cache
def homographs() -> dict[str, Homograph]:
    """Every homograph. Nearly all are a noun or an adjective, and then a verb."""
    pairs = {word: pair.split(",") for word, pair in read_entries("homographs.dict").items()}
    found = {word: Homograph(first, second) for word, (first, second) in pairs.items()}
    found |= {
        word: x._replace(usual=regular(x.usual), other=regular(x.other))
        for word, x in BY_HAND.items()
    }
    for word in ("wind", "tear", "bow", "row", "sow"):
        usual, other, test = found[word]
        found[f"{word}s"] = Homograph(inflected(usual, "s"), inflected(other, "s"), test)
    del found["houses"]  # which has a /z/ either way
    return found
