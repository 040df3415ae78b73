"""Word scores against jiwer, which finds only the least-edit alignment."""

import jiwer
import numpy as np

from misheard import engine
from misheard.lexicon.english.morphology import bare

from ..words import real_trials
from .contest import Contest


def contests():
    trials = real_trials("crowdspeech.csv")
    # Both start from transcribed words, so jiwer is spared its own cleaning of the text.
    said, heard = ([*map(bare, trials[f"{x}_words"].values)] for x in ("stimulus", "response"))

    def agree(ours, theirs):
        edits = theirs.substitutions + theirs.deletions + theirs.insertions
        assert np.rint(ours.word_error_rate * ours.words).sum() == edits

    yield Contest(
        work="Score words",
        data="crowdspeech.csv",
        peer="jiwer",
        target=3,
        ours=lambda: engine.score_words(trials),
        theirs=lambda: jiwer.process_words(said, heard),
        agree=agree,
    )
