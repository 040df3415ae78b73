"""Each language's phonemes, and which of eSpeak NG's phones are variants of them."""

from collections.abc import Iterable
from typing import NamedTuple

from ..errors import MisheardError, named

AMERICAN = ("en", "en-us")


class Language(NamedTuple):
    """A language, or an accent of one.

    Attributes
    ----------
    code, name, voice
        What the user types, what outputs call it, and eSpeak NG's voice.
    consonants, vowels
        The phonemes in IPA, with a space between them.
    variants
        ``phones=phonemes``, where ``_`` joins a sequence and ``#`` is an edge of the word. A
        phone that is in neither list becomes the phoneme with the nearest features.
    letters
        ``word=phonemes``, for the words that eSpeak NG takes for the name of a letter.
    dictionary
        A file of pronunciations that come before eSpeak NG's.
    """

    code: str
    name: str
    voice: str
    consonants: str
    vowels: str
    variants: str
    letters: str = ""
    dictionary: str = ""

    @property
    def symbols(self) -> tuple[str, ...]:
        return (*self.vowels.split(), *self.consonants.split())

    @property
    def transcribed_as(self) -> str:
        source = "misaki's dictionary and eSpeak NG" if self.dictionary else "eSpeak NG"
        return f"{self.name} citation forms, from {source}"

    @property
    def is_english(self) -> bool:
        return self.code.startswith("en")


_SPANISH = Language(
    "es",
    "European Spanish",
    "es",
    "p t k b d ɡ tʃ f θ s x ʝ m n ɲ l ɾ r j w",
    "i e a o u ei ai oi eu au",
    "β=b ð=d ɣ=ɡ ŋ=n z=s ʎ=ʝ #_j=ʝ ɛ=e ɔ=o eɪ=ei aɪ=ai oɪ=oi eʊ=eu aʊ=au ɹ=ɾ h=x r_#=ɾ "
    "i_a=j_a i_e=j_e i_o=j_o i_u=j_u u_a=w_a u_e=w_e u_i=w_i u_o=w_o",
)
_LISTED = [
    Language(
        "en-GB",
        "Southern British English",
        "en-gb-x-rp",
        "p t k b d ɡ tʃ dʒ f θ s ʃ h v ð z ʒ m n ŋ l ɹ j w",
        "iː ɪ ɛ æ ɑː ɒ ɔː ʊ uː ʌ ɜː ə eɪ aɪ ɔɪ əʊ aʊ ɪə ɛə ʊə",
        "ɐ=ə i=ɪ a=æ iə=ɪə eə=ɛə r=ɹ x=k ʔ=t",
        "a=ə",
        "british.dict",
    ),
    _SPANISH,
    _SPANISH._replace(
        code="es-419",
        name="Latin American Spanish",
        consonants=_SPANISH.consonants.replace("θ ", ""),
        variants=f"{_SPANISH.variants} θ=s",
    ),
    Language(
        "de",
        "German",
        "de",
        "p t k b d ɡ pf ts tʃ dʒ f s ʃ x h v z ʒ m n ŋ l ʁ j",
        "iː ɪ eː ɛː ɛ aː a oː ɔ uː ʊ yː ʏ øː œ ə ɐ aɪ aʊ ɔʏ",
        "ç=x r=ʁ ɾ=ʁ ɹ=ʁ ɜ=ɐ ʊɐ=ʊ_ʁ ɑː=aː ɑ=a ɔø=ɔʏ p_f=pf t_s=ts t_ʃ=tʃ w=v eɪ=eː ɛɪ=eː əʊ=oː "
        "ɔɪ=ɔʏ ɑ̃=a_ŋ ɔ̃=ɔ_ŋ ɛ̃=ɛ_ŋ",
    ),
    Language(
        "fr",
        "French",
        "fr-fr",
        "p t k b d ɡ f s ʃ v z ʒ m n ɲ ŋ l ʁ j ɥ w",
        "i e ɛ a ɔ o u y ø œ ə ɛ̃ œ̃ ɑ̃ ɔ̃",
        "y_i=ɥ_i y_e=ɥ_e y_ɛ=ɥ_ɛ y_a=ɥ_a n_j=ɲ w_#=u "
        "ɹ=ʁ r=ʁ h= ɪ=i ʊ=u ɒ=ɔ ʌ=œ ɜː=œ_ʁ eɪ=ɛ əʊ=o aɪ=a_j ɔɪ=ɔ_j",
        "y=i",
    ),
    Language(
        "nl",
        "Dutch",
        "nl",
        "p t k b d ɡ f s ʃ x h v z ʒ ɣ m n ŋ l r j ʋ",
        "i ɪ eː ɛ aː ɑ oː ɔ u y ʏ øː ə ɛi œy ɑu",
        "ɵ=ʏ ɪː=eː ɔː=oː ɛɪ=ɛi ʌʊ=ɑu eʊ=eː_ʋ yʊ=y_ʋ w=ʋ tʲ=t_j ɲ=n_j ɾ=r ɹ=r eɪ=eː əʊ=oː",
        "'s=s",
    ),
]
LANGUAGES = {language.code: language for language in _LISTED}
_BY_NAME = {code.lower(): language for code, language in LANGUAGES.items()}
_BY_NAME |= {f"{code}-{code}": LANGUAGES[code] for code in ("es", "de", "fr", "nl")}


def language_named(code: str | None) -> Language | None:
    """The language with this code, or None for the default, American English.

    >>> language_named("de_DE").name, language_named("en-US")
    ('German', None)
    """
    name = "en" if code is None else str(code).strip().lower().replace("_", "-")
    if name not in (*AMERICAN, *_BY_NAME):
        raise MisheardError(
            f"{named('language', code)} is not known. Choose en-US, {', '.join(LANGUAGES)}. For "
            f"any other language, give phonemes with {named('phonemic')}."
        )
    return _BY_NAME.get(name)


def language_with(symbols: Iterable[str]) -> Language | None:
    """The language whose phonemes are exactly these, if there is one."""
    given = set(symbols)
    return next((language for language in _LISTED if given == set(language.symbols)), None)
