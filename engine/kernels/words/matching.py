"""Which response word counts for each stimulus word, or stands in its place."""

from typing import NamedTuple

import numpy as np

from ..jit import inner_loop, kernel

# Why a word counts. The codes of the other rules follow these.
WRONG, EXACT, MOVED, RECUT = range(4)
MOST_PARTS = 3

# In an alignment, one more match outweighs any keywords, and one keyword any other preference.
_MATCH, _KEYWORD = 1 << 32, 1 << 16


class Words(NamedTuple):
    """Text k's words are ``entry[offsets[k] : offsets[k + 1]]``, as entries of a `Vocabulary`.

    ``joined[n - 2, w]`` is the `letters` of the n words from w written as one, or -1 for no word's.
    """

    entry: np.ndarray
    offsets: np.ndarray
    joined: np.ndarray


class Vocabulary(NamedTuple):
    """For each entry, a number for its `letters` without punctuation.

    Entry e counts for the entries ``target[offsets[e] : offsets[e + 1]]``, each by its `rule`.
    `parts` has a bit for each of its letters and sounds. Only a `splittable` word may be typed in
    pieces, and one that is not `movable` may be a stray.
    """

    letters: np.ndarray
    parts: np.ndarray
    splittable: np.ndarray
    movable: np.ndarray
    offsets: np.ndarray
    target: np.ndarray
    rule: np.ndarray


class Scratch(NamedTuple):
    """Room for the longest pair. `by_entry` and `by_letters` are all zero between pairs.

    An offer is a response word once compounds are cut as the stimulus cuts them.
    """

    by_entry: np.ndarray
    by_letters: np.ndarray  # 3 x letters
    offers: np.ndarray  # 5 x offers, in the rows named below
    credit: np.ndarray  # offers x stimulus words, flat
    best: np.ndarray  # the same, with one more of each
    anchor: np.ndarray  # for each stimulus word, its offer in the alignment
    partner: np.ndarray  # and the offer that counts for it


_ENTRY, _FIRST, _COUNT, _IS_RECUT, _STATE = range(5)
_FREE, _IN_ORDER, _TAKEN = range(3)


class Outcome(NamedTuple):
    """For each stimulus word of each pair: its `rule`, and `span` response words from `first`."""

    rule: np.ndarray
    first: np.ndarray
    span: np.ndarray


@kernel
def match_pairs(
    words: Words,
    vocabulary: Vocabulary,
    stimuli: np.ndarray,
    responses: np.ndarray,
    is_keyword: np.ndarray,
    any_order: bool,
    stand_ins: bool,
    room: Scratch,
    out: Outcome,
) -> None:
    """Fill `out` for pairs of texts. `is_keyword` runs along the stimuli's words.

    Without `stand_ins`, only the rules are written.
    """
    row = 0
    for k in range(len(stimuli)):
        start, stop = int(words.offsets[stimuli[k]]), int(words.offsets[stimuli[k] + 1])
        said, keyword, n = words.entry[start:stop], is_keyword[start:stop], stop - start
        first, last = int(words.offsets[responses[k]]), int(words.offsets[responses[k] + 1])
        m = _recut(words, vocabulary, start, stop, first, last, room)
        _credit(vocabulary, said, keyword, m, room)
        _align(n, m, room.best, room.anchor)
        for i in range(n):
            j = room.anchor[i]
            room.partner[i] = -1 if any_order else j
            if j >= 0:
                room.offers[_STATE, j] = _IN_ORDER if any_order else _TAKEN
        if any_order:
            _claim(keyword, m, room)
            _drop_strays(vocabulary, said, room)
        for i in range(n):
            j = room.partner[i]
            rule = room.credit[j * n + i] if j >= 0 else WRONG
            if rule == EXACT:
                rule = (
                    RECUT if room.offers[_IS_RECUT, j] else EXACT if j == room.anchor[i] else MOVED
                )
            out.rule[row + i] = rule
        if stand_ins:
            _fill_gaps(vocabulary, said, m, room)
            for i in range(n):
                j = room.partner[i] if room.partner[i] >= 0 else room.anchor[i]
                out.first[row + i] = room.offers[_FIRST, j] if j >= 0 else 0
                out.span[row + i] = room.offers[_COUNT, j] if j >= 0 else 0
        row += n


@inner_loop
def _recut(
    words: Words,
    vocabulary: Vocabulary,
    start: int,
    stop: int,
    first: int,
    last: int,
    room: Scratch,
) -> int:
    """Make the offers, splitting and joining as the stimulus does, and return how many."""
    letters, entry, offers = vocabulary.letters, words.entry, room.offers
    # For some letters: one past the stimulus word that has them whole, one past the first of the
    # stimulus words that have them in parts, and how many parts.
    whole, in_parts, n_parts = room.by_letters[0], room.by_letters[1], room.by_letters[2]
    for extra in range(len(words.joined)):
        for i in range(start, stop):
            joined = words.joined[extra, i]
            if joined >= 0:
                in_parts[joined], n_parts[joined] = i + 1, extra + 2
    for i in range(start, stop):
        n_parts[letters[entry[i]]] = 0
        if vocabulary.splittable[entry[i]]:
            whole[letters[entry[i]]] = i + 1
    for j in range(first, last):
        whole[letters[entry[j]]] = 0

    m, j = 0, first
    while j < last:
        source, pieces, count = j, 1, 1
        if n_parts[letters[entry[j]]]:
            source, pieces = in_parts[letters[entry[j]]] - 1, n_parts[letters[entry[j]]]
        for extra in range(len(words.joined)):
            joined = words.joined[extra, j]
            if count == 1 and joined >= 0 and whole[joined]:
                source, pieces, count = whole[joined] - 1, 1, extra + 2
        for piece in range(pieces):
            offers[_ENTRY, m], offers[_FIRST, m], offers[_COUNT, m] = (
                entry[source + piece],
                j,
                count,
            )
            offers[_IS_RECUT, m], offers[_STATE, m] = pieces != count, _FREE
            m += 1
        j += count

    for i in range(start, stop):
        whole[letters[entry[i]]] = 0
        for extra in range(len(words.joined)):
            n_parts[max(words.joined[extra, i], 0)] = 0
    return m


@inner_loop
def _credit(
    vocabulary: Vocabulary, said: np.ndarray, keyword: np.ndarray, m: int, room: Scratch
) -> None:
    """The rule by which each offer would count for each word, and the gain from aligning them."""
    n = len(said)
    for j in range(m):
        offer = room.offers[_ENTRY, j]
        related = range(vocabulary.offsets[offer], vocabulary.offsets[offer + 1])
        for at in related:
            room.by_entry[vocabulary.target[at]] = vocabulary.rule[at]
        for i in range(n):
            rule = room.by_entry[np.uintp(said[i])]
            room.credit[np.uintp(j * n + i)] = rule
            gain = 0
            if rule:
                gain = (
                    _MATCH + _KEYWORD * keyword[i] + (rule == EXACT) + vocabulary.movable[said[i]]
                )
            room.best[np.uintp((j + 1) * (n + 1) + i + 1)] = gain
        for at in related:
            room.by_entry[vocabulary.target[at]] = WRONG


@inner_loop
def _align(n: int, m: int, best: np.ndarray, anchor: np.ndarray) -> None:
    """The in-order pairs of greatest total gain. `best` comes holding each pair's own gain."""
    width = n + 1
    for i in range(width):
        best[i] = 0
    for j in range(1, m + 1):
        left = best[j * width] = 0
        for at in range(j * width + 1, (j + 1) * width):
            paired = best[np.uintp(at - width - 1)] + best[np.uintp(at)]
            left = best[np.uintp(at)] = max(left, max(paired, best[np.uintp(at - width)]))
    j = m
    for i in range(n, 0, -1):
        while j and best[j * width + i] == best[(j - 1) * width + i]:
            j -= 1
        is_paired = best[j * width + i] != best[j * width + i - 1]
        j -= is_paired
        anchor[i - 1] = j if is_paired else -1


@inner_loop
def _claim(keyword: np.ndarray, m: int, room: Scratch) -> None:
    """Give each word an offer: identical words first, then keywords, then words in order."""
    n, state = len(keyword), room.offers[_STATE]
    for turn in range(8):
        identical, keywords, in_order = turn < 4, turn % 4 < 2, turn % 2 == 0
        for i in range(n):
            if room.partner[i] >= 0 or keyword[i] != keywords:
                continue
            anchor, least = room.anchor[i], _MATCH
            for j in range(max(anchor, 0), anchor + 1) if in_order else range(m):
                rule = room.credit[j * n + i]
                if rule and state[j] != _TAKEN and (rule == EXACT or not identical):
                    distance = abs(j - i) + _KEYWORD * state[j]
                    if distance < least:
                        room.partner[i], least = j, distance
            if room.partner[i] >= 0:
                state[room.partner[i]] = _TAKEN


@inner_loop
def _drop_strays(vocabulary: Vocabulary, said: np.ndarray, room: Scratch) -> None:
    """If any word is wrong, so is an unmovable one that is out of order and beside no neighbour."""
    n, partner, is_whole = len(said), room.partner, True
    for i in range(n):
        is_whole &= partner[i] >= 0
    for i in range(0 if is_whole else n):
        if partner[i] >= 0 and room.anchor[i] < 0 and not vocabulary.movable[said[i]]:
            is_stray = True
            for other in range(max(i - 1, 0), min(i + 2, n)):
                is_stray &= partner[other] < 0 or abs(partner[other] - partner[i]) != 1
            if is_stray:
                room.offers[_STATE, partner[i]], partner[i] = _FREE, -1


@inner_loop
def _fill_gaps(vocabulary: Vocabulary, said: np.ndarray, m: int, room: Scratch) -> None:
    """Between the right words, align the wrong ones with the spare offers most like them."""
    n = len(said)
    for j in range(m):
        offered = int(vocabulary.parts[room.offers[_ENTRY, j]])
        for i in range(n):
            gain = _MATCH if room.partner[i] == j == room.anchor[i] else 0
            if room.partner[i] < 0 and room.offers[_STATE, j] != _TAKEN:
                wanted = int(vocabulary.parts[said[i]])
                gain = 20 + 100 * _bits(wanted & offered) // (1 + _bits(wanted | offered))
            room.best[(j + 1) * (n + 1) + i + 1] = gain
    _align(n, m, room.best, room.anchor)


@inner_loop
def _bits(value: int) -> int:
    count = 0
    while value:
        value, count = value & (value - 1), count + 1
    return count
