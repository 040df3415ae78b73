"""Compare a few texts, with no file and no study."""

import html
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import xarray as xr

from ... import datasets
from ...datasets.schema import GROUPS
from ...lexicon import DEFAULT_RULES, MisheardError
from ..alignment.alignment import with_alignments
from ..alignment.description import described
from ..alignment.encoding import as_list
from ..alignment.presets import CostsLike
from ..alignment.sentence_pairs import Pairs
from ..words.boundaries import Boundaries
from ..words.words import score_words

MOST_PRINTED = 10


def compare(
    stimuli: str | Iterable[str],
    responses: str | Iterable[str],
    *,
    costs: CostsLike = "visual",
    rules: Iterable[str] = DEFAULT_RULES,
    acceptable: Mapping[str, Sequence[str]] | None = None,
    keywords: str | None = None,
    **transcription: Any,
) -> xr.Dataset:
    """Transcribe, align and score responses: the columns of ``trials.csv``, without a file.

    Parameters
    ----------
    stimuli, responses
        A text, or a list of texts. One text is compared with each of the other list's.
    costs
        As for `align`.
    rules, acceptable
        As for `score_words`.
    keywords
        ``"capitals"`` also scores the words that a stimulus has in capitals.
    **transcription
        The options of `datasets.add_phonemes`, such as ``phonemic`` and ``lexicon``.

    Returns
    -------
    xarray.Dataset
        Along ``trial``.

    Examples
    --------
    >>> compare("a few minutes", "for a minute")
    Said      a few minutes
    Typed     for a minute
    Stimulus  #x#fY#- mInxts#
    Response  #- fR#x#mInxt-#
    6 of 9 phonemes correct; 1 substituted, 2 deleted, 1 inserted. 1 of 3 words correct.
    >>> compare("a cat", ["a hat", "a cat"]).words_correct.values.tolist()
    [1, 2]
    """
    said, typed = _texts(stimuli, "stimuli"), _texts(responses, "responses")
    if len(said) != len(typed) and 1 not in (len(said), len(typed)):
        raise MisheardError(
            f"There are {len(said):,} stimuli and {len(typed):,} responses. Give as many of each, "
            "or one text to compare with all the others."
        )
    if keywords not in (None, "capitals"):
        raise MisheardError(f"keywords must be 'capitals' or None, not {keywords!r}.")
    said, typed = map(np.array, np.broadcast_arrays(said, typed))
    texts = {"stimulus": ("trial", said), "response": ("trial", typed)}
    trials = xr.Dataset(texts, attrs={"keywords": keywords} if keywords else {})
    trials = datasets.add_phonemes(trials, **transcription)
    aligned = Pairs.of(trials, costs).align(count_ties=True)
    scored = score_words(with_alignments(trials, aligned), rules=rules, acceptable=acceptable)
    if boundaries := Boundaries.of(trials, aligned.pairs):
        scored = boundaries.errors(aligned).added_to(scored)
    names = [*texts, *GROUPS["trials"].columns, *GROUPS["trials"].arrays]
    return Compared({x: scored[x].variable for x in names if x in scored}, attrs=scored.attrs)


def _texts(given: str | Iterable[str], name: str) -> np.ndarray:
    texts = as_list(given) if isinstance(given, Iterable) else [given]
    # None and NaN are how tables hold a response that was never given.
    texts = ["" if text is None or text != text else text for text in texts]
    if not texts or not all(isinstance(text, str) for text in texts):
        raise MisheardError(f"{name} must be a text or a list of one or more texts.")
    return np.array(texts, object)


class Compared(xr.Dataset):
    """A Dataset that prints as its alignments, which xarray would cut short and misalign."""

    __slots__ = ()

    def __repr__(self) -> str:
        n_trials = self.sizes.get("trial", 1)
        try:
            rows = self.head(trial=MOST_PRINTED).to_dataframe().to_dict("records")
            parts = [
                f"Said      {row['stimulus']}\nTyped     {row['response']}\n{described(row)} "
                f"{row['words_correct']} of {row['words']} words correct."
                + (
                    f" {row['keywords_correct']} of {row['keywords']} keywords."
                    if "keywords" in row
                    else ""
                )
                for row in rows
            ]
        except (KeyError, ValueError):  # a selection or a summary of the scores
            return super().__repr__()
        more = [f"and {n_trials - len(rows):,} more trials"] if n_trials > len(rows) else []
        return "\n\n".join(parts + more)

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(repr(self))}</pre>"
