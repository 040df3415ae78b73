"""The comparator, written the slow and obvious way."""

from collections import defaultdict

MATCH, INSERT, DELETE = range(3)


def every_alignment(stimulus, response):
    """All alignments as lists of columns, in the documented order of preference."""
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
    priced = [(price(columns, costs), columns) for columns in every_alignment(stimulus, response)]
    least = min(cost for cost, _ in priced)
    return least, [columns for cost, columns in priced if cost == least]


def compare(stimulus, response, costs):
    """The least cost, the number of alignments that have it, and the preferred one.

    ``best[i, j][move]`` is the cost, count and previous move for prefixes that end in `move`.
    """
    table, indel, gap_open = costs.substitution.tolist(), costs.indel, costs.gap_open
    said, heard = ([costs.symbols.index(x) for x in side] for side in (stimulus, response))
    best = defaultdict(dict)
    best[0, 0][MATCH] = (0, 1, None)

    def reach(before, move, step):
        least = count = previous = None
        for last, (cost, ways, _) in before.items():
            cost += step + (gap_open if move not in (MATCH, last) else 0)
            if least is None or cost < least:
                least, count, previous = cost, ways, last
            elif cost == least:
                count += ways
        return least, count, previous

    for i in range(len(said) + 1):
        for j in range(len(heard) + 1):
            if i and j:
                best[i, j][MATCH] = reach(
                    best[i - 1, j - 1], MATCH, table[said[i - 1]][heard[j - 1]]
                )
            if j:
                best[i, j][INSERT] = reach(best[i, j - 1], INSERT, indel)
            if i:
                best[i, j][DELETE] = reach(best[i - 1, j], DELETE, indel)

    i, j, columns = len(said), len(heard), []
    least, count, move = reach(best[i, j], MATCH, 0)
    while i or j:
        previous = best[i, j][move][2]
        i, j = i - (move != INSERT), j - (move != DELETE)
        columns.append(
            ("-" if move == INSERT else stimulus[i], "-" if move == DELETE else response[j])
        )
        move = previous
    return least, count, columns[::-1]
