"""Transcribe one text, with no `Transcriber` to keep."""

import warnings
from collections.abc import Iterable

from .english.notes import script_warning
from .english.vocabulary import Overrides
from .errors import MisheardError
from .languages.inventories import language_named
from .languages.transcriber import transcriber_for


def transcribe(
    text: str,
    *,
    language: str | None = None,
    alphabet: str | None = None,
    stress: bool = False,
    lexicon: Overrides | None = None,
    non_rhotic: bool = False,
    unheard: Iterable[str] | None = None,
    correct_spelling: bool = True,
    merge: Iterable[str] = (),
) -> str:
    """Transcribe text in citation forms, which by default are General American.

    Text in another script adds no phonemes, and raises a warning. For many texts, a
    `Transcriber` is much faster.

    Parameters
    ----------
    text
        As it was typed.
    language
        A code from `LANGUAGES`, such as ``"en-GB"`` or ``"es"``. These are written in IPA.
    alphabet
        ``"dectalk"`` (the default, as in Bernstein et al. 1994), ``"arpabet"`` or ``"ipa"``.
    stress
        Mark stress.
    lexicon
        Overrides, from `datasets.read_lexicon`.
    non_rhotic, unheard, correct_spelling, merge
        As for `Transcriber`.

    Examples
    --------
    >>> transcribe("She'll only be gone a few minutes.")
    'SiL onli bi gcn x fY mInxts'
    >>> transcribe("2 buttons", alphabet="ipa", stress=True)
    'ˈtu ˈbʌtn̩z'
    >>> transcribe("2 Züge", language="de")
    'tsvaɪ tsyːɡə'
    """
    if not isinstance(text, str):
        raise MisheardError(
            f"text must be one string, not {type(text).__name__}. Give '' for a missing response, "
            "and many texts to Transcriber().transcribe_lines."
        )
    transcriber = transcriber_for(
        language,
        lexicon,
        non_rhotic=non_rhotic,
        unheard=unheard,
        correct_spelling=correct_spelling,
        merge=merge,
    )
    alphabet = alphabet or ("ipa" if language_named(language) else "dectalk")
    [written] = transcriber.transcribe_lines([text], alphabet=alphabet, stress=stress)
    if warning := script_warning(transcriber.notes()):
        warnings.warn(warning, stacklevel=2)
    return written
