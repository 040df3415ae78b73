"""Rebuild lexicon/languages/data/common_words.txt, which tells other languages from English.

uv run --with pyspellchecker python docs/build_common_words.py
"""

from spellchecker import SpellChecker

from misheard.lexicon.languages.phonetics import DATA

CODES = ("es", "de", "fr", "nl", "it", "pt")
WORDS = 6000


def commonest(code: str) -> list[str]:
    counts = SpellChecker(language=code).word_frequency.dictionary
    return sorted(sorted(filter(str.isalpha, counts), key=lambda x: (-counts[x], x))[:WORDS])


if __name__ == "__main__":
    lines = [" ".join([code, *commonest(code)]) + "\n" for code in CODES]
    (DATA / "common_words.txt").write_text("".join(lines), "utf-8")
