"""The questions that a study asks of its conditions and groups, unprompted."""

import itertools

from .selection import Layout, Question

# A factor with up to so many levels has every pair compared; failing that, each level and the next.
ALL_PAIRS, NEIGHBOURS = 10, 50
# Two factors are also compared within each other's levels, if that takes no more questions.
MAX_WITHIN = 12


def main_questions(layout: Layout) -> tuple[list[Question], list[str]]:
    """Which levels to compare, the later minus the earlier, and notes on what is left out."""
    levels = {factor: own for factor, own in layout.levels.items() if len(own) > 1}
    questions, notes = [], []
    for factor, own in levels.items():
        pairs = itertools.combinations(own, 2) if len(own) <= ALL_PAIRS else itertools.pairwise(own)
        if len(own) <= NEIGHBOURS:
            questions += [Question(factor, later, earlier) for earlier, later in pairs]
        if len(own) > ALL_PAIRS:
            which = "only each level and the next" if len(own) <= NEIGHBOURS else "none of them"
            notes.append(
                f"{factor} has {len(own):,} levels, so the contrasts compare {which}. "
                "engine.contrast compares any two."
            )

    within = [
        Question(q.factor, q.first, q.second, {other: level})
        for q in questions
        for other in levels
        if other != q.factor
        for level in levels[other][: MAX_WITHIN + 1]
    ]
    # The group is the last factor, so a gain is always one between conditions.
    gains = [
        Question(later.factor, later.first, later.second, gain=earlier)
        for earlier, later in itertools.combinations(questions, 2)
        if earlier.factor != later.factor
    ]
    extra = [*within] if len(levels) == 2 and len(within) <= MAX_WITHIN else []
    extra += gains if len(gains) <= MAX_WITHIN else []
    if questions and len(extra) < len(within) + len(gains):
        notes.append(
            "Each factor's contrasts average over the others. For one level of another, use "
            "engine.contrast with within=."
        )
    return questions + extra, notes
