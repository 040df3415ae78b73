"""The named rules of word scoring."""

from collections.abc import Iterable

from ..errors import MisheardError

RULES = {
    "any-order": "a word counts wherever it stands in the response",
    "homophones": "there for their",
    "compounds": "bath room for bathroom, and the reverse",
    "digits": "12 for twelve",
    "typos": "a non-word one key away: hosue for house",
    "contractions": "do not for don't, and the reverse",
    "double-letters": "diner for dinner, and the reverse",
    "root-word": "a word that starts with the stimulus word: daybreak for day",
    "plural": "-s or -es added or left out",
    "plural-added": "-s or -es added",
    "tense": "-d or -ed added or left out",
    "tense-added": "-d or -ed added",
    "suffixes": "the same stem with any common suffix, or none: walking for walks",
    "a-the": "a, an and the for each other",
}
DEFAULT_RULES = ("any-order", "homophones", "compounds", "digits", "typos")


def check_rules(rules: Iterable[str]) -> frozenset[str]:
    """The rules as a set, or an error that lists the valid ones."""
    names = frozenset([rules] if isinstance(rules, str) else rules)
    if unknown := sorted(names - RULES.keys()):
        raise MisheardError(f"Unknown scoring rule {unknown[0]!r}. The rules: {', '.join(RULES)}.")
    return names
