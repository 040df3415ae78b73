"""The short English words that ordinary speech leaves unstressed."""

from ..english.grammar import word_set
from ..english.morphology import CONTRACTIONS

# Negatives, demonstratives, question words and particles such as "up" keep their stress.
_PLAIN = word_set(
    """a an the some and but or nor as if than that there
    at by for from in of on to with
    i me my you your he him his she her it its we us our they them their who
    am is are was were be been do does did have has had
    can could shall should will would may must"""
)
WEAK_WORDS = _PLAIN | {word for word in CONTRACTIONS if word.partition("'")[0] in _PLAIN - {"can"}}
