"""Options about typed text, which ``transcribe`` and ``sentences`` share."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from ... import datasets
from ...lexicon import DEFAULT_RULES, LANGUAGES, MERGERS, RULES, SYMBOLS, UNHEARD, MisheardError
from ...lexicon.alphabets import ALPHABETS
from ...lexicon.languages.inventories import language_named
from ...lexicon.scoring.rules import AUTOSCORE, check_rules

_TEXT, _SCORING = "Transcription", "Word scores"

Phonemic = Annotated[
    str | None,
    Option(
        "--phonemic",
        metavar="ALPHABET",
        help="The text is phonemes: dectalk, arpabet, ipa, or custom (your cost file's symbols).",
        rich_help_panel=_TEXT,
    ),
]
Keywords = Annotated[
    str | None,
    Option(
        "--keywords",
        metavar="capitals|COL",
        help="Also score keywords: the stimulus's words in capitals, or those in a column.",
        rich_help_panel=_SCORING,
    ),
]


@dataclass(frozen=True)
class Spelling:
    """How typed text becomes phonemes."""

    language: Annotated[
        str | None,
        Option(
            "--language",
            metavar="CODE",
            help=f"en-US (the default), or with the languages extra: {', '.join(LANGUAGES)}.",
            rich_help_panel=_TEXT,
        ),
    ] = None
    lexicon: Annotated[
        Path | None,
        Option(
            "--lexicon",
            metavar="FILE",
            help="Your spellings and pronunciations: an edited words.csv, or in CMUdict's format.",
            rich_help_panel=_TEXT,
        ),
    ] = None
    non_rhotic: Annotated[
        bool, Option("--non-rhotic", help="Drop /r/ where no vowel follows.", rich_help_panel=_TEXT)
    ] = False
    keep_spelling: Annotated[
        bool, Option("--keep-spelling", help="Correct no spelling.", rich_help_panel=_TEXT)
    ] = False
    unheard: Annotated[
        list[str] | None,
        Option(
            "--unheard",
            metavar="MARK",
            help="One more mark for unheard words, beside " + " ".join(UNHEARD).replace("[", r"\["),
            rich_help_panel=_TEXT,
        ),
    ] = None
    heard: Annotated[
        list[str] | None,
        Option("--heard", metavar="MARK", help="Take a mark off that list.", rich_help_panel=_TEXT),
    ] = None
    merge: Annotated[
        list[str] | None,
        Option(
            "--merge",
            metavar="CLASS",
            help=f"Treat phonemes as one: {', '.join(MERGERS)}, or your own, such as TH=F.",
            rich_help_panel=_TEXT,
        ),
    ] = None

    def keywords(self) -> dict[str, Any]:
        """These as `datasets.add_phonemes` takes them."""
        return {
            "language": self.language,
            "lexicon": self.lexicon,
            "non_rhotic": self.non_rhotic,
            "correct_spelling": not self.keep_spelling,
            "unheard": _unheard_marks(self.unheard, self.heard),
            "merge": self.merge or (),
        }


@dataclass(frozen=True)
class Scoring:
    """When a word counts as right."""

    rule: Annotated[
        list[str] | None,
        Option(
            "--rule",
            metavar="NAME",
            help=f"Switch on a rule: {', '.join(x for x in RULES if x not in DEFAULT_RULES)}. "
            f"{AUTOSCORE} scores as that package does, in place of the default rules.",
            rich_help_panel=_SCORING,
        ),
    ] = None
    no_rule: Annotated[
        list[str] | None,
        Option(
            "--no-rule",
            metavar="NAME",
            help=f"Switch off a rule: {', '.join(DEFAULT_RULES)}, or all.",
            rich_help_panel=_SCORING,
        ),
    ] = None
    acceptable: Annotated[
        Path | None,
        Option(
            "--acceptable",
            metavar="FILE",
            help="Spellings that count as right: a table with the columns target and acceptable.",
            rich_help_panel=_SCORING,
        ),
    ] = None

    def keywords(self) -> dict[str, Any]:
        """These as `engine.score_words` takes them."""
        return {
            "rules": _scoring_rules(self.rule, self.no_rule),
            "acceptable": datasets.read_acceptable(self.acceptable) if self.acceptable else None,
        }


def _unheard_marks(added: Sequence[str] | None, removed: Sequence[str] | None) -> list[str]:
    """The marks that ``--unheard`` and ``--heard`` leave."""
    taken_off = [mark.lower() for mark in removed or ()]
    for mark in taken_off:
        if mark not in UNHEARD:
            raise MisheardError(f"--heard {mark!r} is not one of the marks {' '.join(UNHEARD)}")
    return [mark for mark in UNHEARD if mark not in taken_off] + list(added or ())


def _scoring_rules(added: Sequence[str] | None, removed: Sequence[str] | None) -> list[str]:
    """The rules that ``--rule`` and ``--no-rule`` leave."""
    switched_off = check_rules(RULES if "all" in (removed or ()) else removed or ())
    switched_on = check_rules(added or ())
    usual = set() if AUTOSCORE in switched_on else set(DEFAULT_RULES) - switched_off
    return [name for name in (AUTOSCORE, *RULES) if name in usual | switched_on]


def phonemic_alphabet(
    name: str | None, costs: str, symbols: Sequence[str], language: str | None = None
) -> str | Sequence[str] | None:
    """What ``--phonemic`` means, given ``--costs`` and that table's symbols.

    A table with symbols that DECtalk lacks is for another language, whose text is read in them,
    unless a `language` says how it is spelled.
    """
    is_foreign = not set(symbols) <= set(SYMBOLS) and not language_named(language)
    if name is None:
        # Typed English would need all of DECtalk's symbols.
        return list(symbols) if is_foreign and not set(symbols) >= set(SYMBOLS) else None
    if name.lower() not in (*ALPHABETS, "custom"):
        raise MisheardError(
            f"Unknown --phonemic {name!r}. Choose {', '.join(ALPHABETS)} or custom."
        )
    if name.lower() == "custom" and not Path(costs).is_file():
        raise MisheardError(
            "--phonemic custom reads the symbols of your cost file. Give that file with --costs, "
            f"or choose {', '.join(ALPHABETS)}."
        )
    return list(symbols) if name.lower() == "custom" or is_foreign else name.lower()
