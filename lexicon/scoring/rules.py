"""The named rules of word scoring."""

from collections.abc import Iterable

from ..errors import MisheardError

RULES = {
    "any-order": "a word out of order, unless it is a stray function word",
    "homophones": "there for their",
    "compounds": "bath room for bathroom, and the reverse",
    "digits": "12 for twelve",
    "typos": "a slip of the fingers: hosue for house, but not poat for boat",
    "contractions": "do not for don't, and the reverse",
    "double-letters": "diner for dinner, and the reverse",
    "root-word": "a word that starts with the stimulus word: daybreak for day",
    "plural": "-s or -es added or left out",
    "plural-added": "-s or -es added",
    "tense": "-d or -ed added or left out",
    "tense-added": "-d or -ed added",
    "suffixes": "the same stem with any common suffix, or none: walking for walks",
    "stray-words": "with any-order, also a function word far out of place",
    "a-the": "a, an and the for each other",
}
DEFAULT_RULES = ("any-order", "homophones", "compounds", "digits", "typos")
# The rules that know nothing of English.
ANY_LANGUAGE = {"any-order", "homophones", "compounds", "digits", "double-letters", "root-word"}
# Why a word counts, where no rule above is the reason.
IDENTICAL, ACCEPTABLE = "exact", "acceptable"
# This takes the place of the default rules. Autoscore's own options may go with it.
AUTOSCORE = "autoscore"
AUTOSCORE_OPTIONS = (
    "double-letters", "root-word", "plural", "plural-added", "tense", "tense-added", "a-the",
)  # fmt: skip


def check_rules(rules: Iterable[str]) -> frozenset[str]:
    """The rules as a set, or an error that lists the valid ones."""
    names = frozenset([rules] if isinstance(rules, str) else rules)
    if unknown := sorted(names - {*RULES, AUTOSCORE}):
        raise MisheardError(
            f"Unknown scoring rule {unknown[0]!r}. The rules: {', '.join(RULES)}, {AUTOSCORE}."
        )
    if AUTOSCORE in names and (others := sorted(names - {AUTOSCORE, *AUTOSCORE_OPTIONS})):
        raise MisheardError(
            f"The rule {others[0]!r} cannot go with {AUTOSCORE!r}. These can: "
            f"{', '.join(AUTOSCORE_OPTIONS)}."
        )
    return names
