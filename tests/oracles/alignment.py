"""The comparator, written the slow and obvious way."""

from collections import defaultdict
from itertools import accumulate

MATCH, INSERT, DELETE = range(3)


def every_alignment(stimulus, response):
    """All alignments as lists of columns."""
    if not stimulus and not response:
        yield []
    if stimulus and response:
        for rest in every_alignment(stimulus[:-1], response[:-1]):
            yield [*rest, (stimulus[-1], response[-1])]
    if response:
        for rest in every_alignment(stimulus, response[:-1]):
            yield [*rest, ("-", response[-1])]
    if stimulus:
        for rest in every_alignment(stimulus[:-1], response):
            yield [*rest, (stimulus[-1], "-")]


def price(columns, costs):
    table, total, previous = costs.substitution, 0, MATCH
    for said, heard in columns:
        move = INSERT if said == "-" else DELETE if heard == "-" else MATCH
        if move == MATCH:
            total += table[costs.symbols.index(said), costs.symbols.index(heard)].item()
        else:
            total += costs.indel + costs.gap_open * (move != previous)
        previous = move
    return total


def cheapest_by_brute_force(stimulus, response, costs):
    stimulus, response = stimulus.replace("#", ""), response.replace("#", "")
    priced = [(price(columns, costs), columns) for columns in every_alignment(stimulus, response)]
    least = min(cost for cost, _ in priced)
    return least, [columns for cost, columns in priced if cost == least]


def compare(stimulus, response, costs):
    """The least cost, the number of alignments that have it, and the documented choice of one.

    ``best[i, j][move]`` is the cost, count and previous moves of prefixes that end in `move`.
    """
    table, indel, gap_open = costs.substitution.tolist(), costs.indel, costs.gap_open
    stimulus_ends, response_ends = (
        set(accumulate(map(len, side.split("#")))) for side in (stimulus, response)
    )
    stimulus, response = stimulus.replace("#", ""), response.replace("#", "")
    said, heard = ([costs.symbols.index(x) for x in side] for side in (stimulus, response))
    best = defaultdict(dict)
    best[0, 0][MATCH] = (0, 1, [])

    def reach(before, move, step):
        options = {
            last: cost + step + (gap_open if move not in (MATCH, last) else 0)
            for last, (cost, _, _) in before.items()
        }
        least = min(options.values())
        previous = [last for last in options if options[last] == least]
        return least, sum(before[last][1] for last in previous), previous

    for i in range(len(said) + 1):
        for j in range(len(heard) + 1):
            if i and j:
                step = table[said[i - 1]][heard[j - 1]]
                best[i, j][MATCH] = reach(best[i - 1, j - 1], MATCH, step)
            if j:
                best[i, j][INSERT] = reach(best[i, j - 1], INSERT, indel)
            if i:
                best[i, j][DELETE] = reach(best[i - 1, j], DELETE, indel)

    i, j, columns = len(said), len(heard), []
    least, count, moves = reach(best[i, j], MATCH, 0)
    while i or j:
        if (INSERT in moves and i in stimulus_ends) or (DELETE in moves and j in response_ends):
            moves = set(moves) - {MATCH}
        move = min(moves)
        moves = best[i, j][move][2]
        i, j = i - (move != INSERT), j - (move != DELETE)
        columns.append(
            ("-" if move == INSERT else stimulus[i], "-" if move == DELETE else response[j])
        )
    return least, count, columns[::-1]
