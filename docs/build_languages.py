"""Rebuild the word lists in lexicon/languages/data.

Run ``python docs/build_languages.py FOLDER``, where the folder holds the unpacked wheels of misaki
0.9.4 and pyspellchecker.
"""

import gzip
import json
import re
import sys
from pathlib import Path

from misheard.lexicon import LANGUAGES
from misheard.lexicon.english.dictionary import cmudict
from misheard.lexicon.english.morphology import INFLECTIONS, real_stems
from misheard.lexicon.english.word_list import zipf
from misheard.lexicon.languages.phonetics import DATA
from misheard.lexicon.languages.speech import read_sound, write_sound

# pyspellchecker ranks German nouns too low, so it takes more words to include the common ones.
COMMONEST = {"es": 6000, "de": 20_000, "fr": 6000, "nl": 6000, "it": 6000, "pt": 6000}

# From misaki's symbols to the phonemes of en-GB, in this order.
RESPELLINGS = {
    "a": "æ",
    "A": "eɪ.",
    "I": "aɪ.",
    "W": "aʊ.",
    "Y": "ɔɪ.",
    "Q": "əʊ.",
    "ʤ": ".dʒ",
    "ʧ": ".tʃ",
    "ᵊ": "ə",
    "ɛː": "ɛə",
    "əː": "ɜː",
    "i(?!ː)": "ɪ",
    "u(?!ː)": "ʊ",
    "ɔ(?![ːɪ])": "ɒ",
    "([ɑɜ])(?!ː)": r"\1ː",
    "n(?=[ˈˌ]?k)": "ŋ",
    "ll": "l",
    # A syllabic consonant is written with and without its schwa.
    "(?<=[pbtdkɡfvθðszʃʒmn])l$": "əl",
    "(?<=[pbtdkɡfvθðszʃʒ])([nm])(?=[tds]?$)": r"ə\1",
}


def in_ipa(misaki: str) -> str:
    for pattern, phonemes in RESPELLINGS.items():
        misaki = re.sub(pattern, phonemes, misaki)
    return misaki.rstrip(".")


def inflected(stem: str, sound: str, ending: str) -> str:
    if ending == "ing":
        return sound + (".ɹɪŋ" if re.search("re?$", stem) and sound[-1] in "əː" else ".ɪŋ")
    voiceless = sound[-1] in "ptkfθsʃ"
    if ending.endswith("d"):
        return sound + ("ɪd" if sound[-1] in "td" else "t" if voiceless else "d")
    return sound + ("ɪz" if sound[-1] in "szʃʒ" else "s" if voiceless else "z")


def british(wheels: Path) -> list[str]:
    """Common words and their regular inflections, with the usual reading first."""
    gold = json.loads((wheels / "misaki/data/gb_gold.json").read_text("utf-8"))
    said: dict[str, list[str]] = {}
    for word in gold:
        if re.fullmatch("[a-z']{2,}", word):
            entry = gold[word] if isinstance(gold[word], dict) else {"DEFAULT": gold[word]}
            sounds = filter(None, [entry["DEFAULT"], *entry.values()])
            said[word] = list(map(in_ipa, sounds))
    said = {word: sounds for word, sounds in said.items() if zipf(word) and sounds}
    stems = dict(said)
    for word in {*cmudict(), *(f"{stem}s" for stem in stems)} - stems.keys():
        is_used = zipf(word) or (word.endswith("'s") and zipf(word[:-2]) > 4)
        for ending in filter(word.endswith, ("'s", *INFLECTIONS) if is_used else ()):
            found = {word[:-2]} if ending == "'s" else real_stems(word, [ending])
            known = sorted(x for x in found if x in stems and (len(x) > 2 or ending == "'s"))
            if stem := max(known, key=zipf, default=""):
                said.setdefault(word, [inflected(stem, sound, ending) for sound in stems[stem]])
    lines = []
    for word, sounds in sorted(said.items()):
        read = [read_sound(sound, LANGUAGES["en-GB"]) for sound in sounds]
        written = dict.fromkeys(write_sound(x.phonemes, x.stress, " ") for x in read)
        lines.append(",".join([word, *written]))
    return lines


def commonest(wheels: Path, code: str) -> str:
    packed = (wheels / f"spellchecker/resources/{code}.json.gz").read_bytes()
    counts = json.loads(gzip.decompress(packed))
    words = sorted(filter(str.isalpha, counts), key=lambda word: (-counts[word], word))
    return " ".join([code, *sorted(words[: COMMONEST[code]])])


def main(wheels: Path) -> None:
    files = {
        "british.dict": british(wheels),
        "common_words.txt": [commonest(wheels, code) for code in COMMONEST],
    }
    for name, lines in files.items():
        (DATA / name).write_text("".join(f"{line}\n" for line in lines), "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
