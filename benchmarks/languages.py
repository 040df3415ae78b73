"""Typed text in other languages."""

import random

import xarray as xr

from misheard import datasets


class OtherLanguages:
    params, param_names = ["es", "de"], ["language"]

    def setup(self, language):
        from misheard.lexicon.languages.phonetics import DATA

        lines = map(str.split, (DATA / "common_words.txt").read_text("utf-8").splitlines())
        words, rng = next(line[1:] for line in lines if line[0] == language), random.Random(0)
        said = rng.choices([rng.choices(words, k=7) for _ in range(500)], k=20_000)
        heard = [[rng.choice([word, rng.choice(words)]) for word in text] for text in said]
        sides = {"stimulus": said, "response": heard}
        self.texts = xr.Dataset({k: ("trial", list(map(" ".join, v))) for k, v in sides.items()})

    def time_add_phonemes(self, language):
        datasets.add_phonemes(self.texts, language=language)
