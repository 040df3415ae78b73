"""Example data: the simulated files that ship with misheard, and real ones to download."""

from pathlib import Path

from ..lexicon import MisheardError
from .files.text import FilePath

_EXAMPLES = {
    "lipreading": "simulated_lipreading.csv",
    "consonants": "simulated_consonants.csv",
    "sentences": "everyday_sentences.txt",
    "words": "everyday_words.txt",
}

_CLARITY_FILE = "CPC1.test.json"
_CLARITY_URL = (
    "https://raw.githubusercontent.com/claritychallenge/clarity/"
    "9df6486fb0bddc7619b3b99f1b3a5c72c109a3ec/recipes/cpc1/test_listener_responses/"
) + _CLARITY_FILE
_CLARITY_SHA256 = "2fddbdd4baff2660e902c2b3b734c265559becd1e7176f01115bcecad23fe5bf"


def example_path(name: str) -> Path:
    """The path of a bundled example file. Its data are simulated: no person gave them.

    Parameters
    ----------
    name
        ``"lipreading"``: typed responses to sentences, for `read_trials`.
        ``"consonants"``: confusion matrices in conditions A, V and AV, for `read_confusions`.
        ``"sentences"`` and ``"words"``: the lipreaders' stimuli, and the other words they know.

    Examples
    --------
    >>> example_path("lipreading").name
    'simulated_lipreading.csv'
    """
    if name not in _EXAMPLES:
        raise MisheardError(f"There is no example named {name!r}. Choose {', '.join(_EXAMPLES)}.")
    return Path(__file__).parent / "data" / _EXAMPLES[name]


def fetch_clarity(*, cache: FilePath | None = None) -> Path:
    """Download real responses from the first Clarity Prediction Challenge (Barker et al. 2022).

    There are 2,421, from 27 hearing-impaired listeners with 10 hearing-aid systems. The
    challenge's repository is under the MIT licence, and its sentences under CC BY-SA 4.0.

    Parameters
    ----------
    cache
        The folder to keep the file in; by default, ``misheard`` in the user's cache folder. A
        copy there that has the right checksum is used without a download.

    Returns
    -------
    pathlib.Path
        A JSON file for `read_trials`.

    Examples
    --------
    >>> from misheard import datasets
    >>> trials = datasets.read_trials(fetch_clarity(), condition="system")  # doctest: +SKIP
    """
    import pooch

    folder = pooch.os_cache("misheard") if cache is None else Path(cache)
    try:
        return Path(pooch.retrieve(_CLARITY_URL, _CLARITY_SHA256, _CLARITY_FILE, folder))
    except (OSError, ValueError) as error:  # pooch raises ValueError for a wrong checksum
        raise MisheardError(
            f"Cannot fetch the Clarity responses: {error}\nTry again, or save {_CLARITY_URL} "
            f"in {folder} yourself."
        ) from error
