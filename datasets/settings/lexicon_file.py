"""The researcher's own spellings and pronunciations."""

import re
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from ...lexicon import MisheardError, Override, Transcriber, convert, parse_phonemes
from ...lexicon.alphabets import clean_arpabet
from ...lexicon.english.pronunciation import pronounce
from ...lexicon.english.typed.tokens import Tokenizer, fold
from ...lexicon.languages.inventories import Language, language_named
from ...lexicon.languages.speech import read_sound
from ...lexicon.languages.typed import Splitter
from ..files.input_table import Table
from ..files.reader import read_table
from ..files.text import FilePath, read_lines

# The alphabet of each column that may give pronunciations.
_ALPHABET_OF = {
    "pronunciation": "arpabet",
    "arpabet": "arpabet",
    "dectalk": "dectalk",
    "ipa": "ipa",
}
_COLUMNS = ("word", "action", "replacement", *_ALPHABET_OF)
_Key = str | tuple[str, str]
_EDITABLE = re.compile(rf"\b({'|'.join(_COLUMNS[1:])})\b", re.IGNORECASE)
_TABLE_SUFFIXES = (".csv", ".json", ".xlsx", ".xls", ".ods")


def read_lexicon(path: FilePath, *, language: str | None = None) -> dict[_Key, Override]:
    r"""Read an edited ``words.csv``, or a dictionary in CMUdict's format.

    A table needs the column ``word``, and ``replacement``, ``pronunciation`` (in ARPAbet; or
    ``dectalk`` or ``ipa``) or ``action``. A row that has only its word keeps that as typed,
    unless its action is ``dropped``. A row with a ``sentence`` gives the word's pronunciation in
    that sentence alone. In a dictionary, a word's first pronunciation is used.

    With a `language` from `lexicon.LANGUAGES`, the file is a table, its pronunciations are in IPA,
    and they hold in every sentence.

    Examples
    --------
    >>> _ = Path("mine.csv").write_text("word,replacement,pronunciation\nteh,the,\nzorp,,Z AO1 P\n")
    >>> read_lexicon("mine.csv")
    {'teh': Override(replacement='the', pronunciation=''),
     'zorp': Override(replacement='', pronunciation='Z AO1 P')}
    """
    if spoken := language_named(language):
        return _in_language(read_table(path, known=(*_COLUMNS, "sentence")), spoken)
    is_table = Path(path).suffix.lower() in _TABLE_SUFFIXES or any(
        "word" in line.lower() and _EDITABLE.search(line) and not line.startswith((";;;", "#"))
        for line in islice(read_lines(path), 10)
    )
    return (
        _from_table(read_table(path, known=(*_COLUMNS, "sentence")))
        if is_table
        else _from_dictionary(path)
    )


def read_acceptable(path: FilePath) -> dict[str, list[str]]:
    r"""Read the spellings that count as right for a stimulus word, as Autoscore lays them out.

    The table has the columns ``target`` and ``acceptable``, with commas between spellings.

    Examples
    --------
    >>> _ = Path("spellings.csv").write_text('target,acceptable\nmodel,"modal, moddle"\n')
    >>> read_acceptable("spellings.csv")
    {'model': ['modal', 'moddle']}
    """
    table = read_table(path, known=("target", "acceptable"))
    targets, cells = (table.labels(table.column(name)) for name in ("target", "acceptable"))
    acceptable: dict[str, list[str]] = {}
    for target, cell in zip(targets, cells, strict=True):
        acceptable.setdefault(target, []).extend(
            filter(None, map(str.strip, re.split("[,;]", cell)))
        )
    return acceptable


def _from_dictionary(path: FilePath) -> dict[_Key, Override]:
    overrides: dict[_Key, Override] = {}
    for number, line in enumerate(read_lines(path), start=1):
        if not line.strip() or line.lstrip().startswith((";;;", "#")):
            continue
        word, *phones = line.partition(" #")[0].split()
        try:
            if not phones:
                raise MisheardError(
                    f"{word!r} has no pronunciation. Write lines like 'cat K AE1 T', or a table "
                    "with the columns word, replacement and pronunciation."
                )
            override = Override("", clean_arpabet(" ".join(phones)))
        except MisheardError as error:
            raise MisheardError(f"{path}, line {number}: {error}") from None
        overrides.setdefault(fold(re.sub(r"\(\d+\)$", "", word)), override)
    if not overrides:
        raise MisheardError(f"{path} has no entries. Check that it is the file that you meant.")
    return overrides


def _from_table(table: Table) -> dict[_Key, Override]:
    words = table.labels(table.column("word"))
    if not any(map(table.find, _COLUMNS[1:])):
        table.column("replacement")
    actions, typed = _column(table, "action"), _column(table, "replacement")
    sentences = _column(table, "sentence")
    typed = [
        "" if action == "folded" else text for action, text in zip(actions, typed, strict=True)
    ]
    as_words = Transcriber(unheard=(), correct_spelling=False)
    replacements = as_words.transcribe_many(typed, locate=table.locate).words
    pronunciations = {name: _column(table, name) for name in _ALPHABET_OF}
    tokenizer = Tokenizer(unheard=())

    overrides: dict[_Key, Override] = {}
    for row, word in enumerate(words):
        if actions[row] == "folded":
            continue
        try:
            given = [
                _arpabet(cells[row], _ALPHABET_OF[name]) for name, cells in pronunciations.items()
            ]
            override = Override(replacements[row], next(filter(None, given), ""))
            if typed[row] and not override.replacement:
                raise MisheardError(
                    f"The replacement {typed[row]!r} is not a word. To drop a word, leave its "
                    "replacement empty and make its action 'dropped'."
                )
            if sentences[row]:
                _check_sentence(word, sentences[row], override, as_words)
                if not override.pronunciation:
                    continue
                key = fold(word), sentences[row]
            elif _is_dropped(actions[row], override, word):
                key, override = fold(word), Override(None)
            else:
                key = _one_token(word, tokenizer)
            if overrides.setdefault(key, override) != override:
                raise MisheardError(
                    f"{word!r} is listed before, differently. Keep one of its rows."
                )
        except MisheardError as error:
            raise MisheardError(f"{table.locate(row)}: {error}") from None
    return overrides


def _in_language(table: Table, language: Language) -> dict[_Key, Override]:
    words = table.labels(table.column("word"))
    if not any(map(table.find, ("action", "replacement", "pronunciation", "ipa"))):
        table.column("replacement")
    names = ("action", "replacement", "pronunciation", "ipa", "sentence")
    rows = zip(words, *(_column(table, name) for name in names), strict=True)
    split = Tokenizer(unheard=()).split if language.is_english else Splitter(unheard=()).split

    overrides: dict[_Key, Override] = {}
    for row, (word, action, typed, pronunciation, ipa, sentence) in enumerate(rows):
        try:
            if sentence:
                raise MisheardError(
                    f"In {language.name} a row holds in every sentence. Clear its sentence."
                )
            override = Override(" ".join(split(typed)), pronunciation or ipa)
            read_sound(override.pronunciation, language)
            if action.lower() in ("drop", "dropped") and not override.replacement:
                override = Override(None)
            tokens = split(word)
            if len(tokens) != 1 and override.replacement is not None:
                raise MisheardError(f"{word!r} is not one word. Give each word a row of its own.")
            key = tokens[0] if len(tokens) == 1 else word.lower()
            if overrides.setdefault(key, override) != override:
                raise MisheardError(
                    f"{word!r} is listed before, differently. Keep one of its rows."
                )
        except MisheardError as error:
            raise MisheardError(f"{table.locate(row)}: {error}") from None
    return overrides


def _check_sentence(word: str, sentence: str, override: Override, reader: Transcriber) -> None:
    if override.replacement:
        raise MisheardError(
            "A row with a sentence can only give a pronunciation. Clear its replacement or its "
            "sentence."
        )
    if fold(word) not in reader.transcribe_many([sentence]).words[0].split():
        raise MisheardError(f"{word!r} is not a word of the sentence {sentence[:80]!r}.")


def _is_dropped(action: str, override: Override, word: str) -> bool:
    """Whether a row drops its word. The prediction that words.csv gave it may still be there."""
    if action.lower() not in ("drop", "dropped") or override.replacement:
        return False
    return not override.pronunciation or override.pronunciation in pronounce([fold(word)]).values()


def _one_token(word: str, tokenizer: Tokenizer) -> str:
    tokens = tokenizer.split(word)
    if len(tokens) != 1:
        raise MisheardError(f"{word!r} is not one word. Give each word a row of its own.")
    return tokens[0]


def _arpabet(pronunciation: str, alphabet: str) -> str:
    if alphabet == "arpabet" or not pronunciation:
        return clean_arpabet(pronunciation)
    return convert(parse_phonemes(pronunciation, alphabet).replace("#", ""), "arpabet")


def _column(table: Table, name: str) -> Sequence[str]:
    """The cells of a column, which are all empty if there is none."""
    return table.labels(table.column(name)).tolist() if table.find(name) else [""] * len(table.rows)
