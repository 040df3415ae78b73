"""One row of the table against the peers."""

import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass
class Contest:
    """The same work done twice. `agree` takes both answers and asserts that they match.

    `share` is the part of the work that the peer does, where it is timed on a sample.
    """

    work: str
    data: str
    peer: str
    target: float
    ours: Callable
    theirs: Callable
    agree: Callable
    share: float = 1.0

    def run(self, rounds=5, patience=10.0):
        """Each side's best time in seconds. Turns alternate, so that noise falls on both."""
        self.agree(self.ours(), self.theirs())
        turns = []
        while len(turns) < rounds and sum(map(sum, turns)) < patience:
            turns.append((seconds(self.ours), seconds(self.theirs)))
        ours, theirs = map(min, zip(*turns, strict=True))
        return ours, theirs / self.share


def seconds(function):
    start = time.perf_counter()
    function()
    return time.perf_counter() - start
