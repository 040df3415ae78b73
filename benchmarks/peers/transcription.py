"""Transcription against g2p-en's own pipeline."""

import csv
from types import SimpleNamespace
from unittest import mock

from misheard import lexicon
from misheard.lexicon.english.dictionary import citation_form, cmudict

from ..sources import shared
from .contest import Contest


def offline_g2p():
    """g2p-en's pipeline on our copy of CMUdict, with every word tagged as a noun."""
    import nltk

    corpus = {word: [citation_form(word).split()] for word in cmudict()}
    with mock.patch.object(nltk, "download"):
        from g2p_en import g2p
    g2p.cmudict = SimpleNamespace(dict=lambda: corpus)
    g2p.pos_tag = lambda words: [(word, "NN") for word in words]
    return g2p.G2p()


def contests():
    with shared("sentences/crowdspeech.csv").open(encoding="utf-8", newline="") as stream:
        rows = list(csv.DictReader(stream))
    g2p = offline_g2p()
    for data, columns in [
        ("crowdspeech.csv, stimuli and responses", ["stimulus", "response"]),
        ("crowdspeech.csv, responses alone", ["response"]),
    ]:
        yield _contest(g2p, data, [row[column] for row in rows for column in columns])


def _contest(g2p, data, texts):
    # g2p-en keeps nothing from one text to the next, so a sample gives its time for them all.
    step = 5

    def agree(ours, theirs):
        """Both read CMUdict; they part on weak forms, homographs, numbers and corrections."""
        same = total = 0
        for line, phones in zip(ours[::step], theirs, strict=True):
            arpabet = " ".join(
                "#" if phone == " " else phone
                for phone in phones
                if phone[0] == " " or phone[0].isupper()
            )
            words = set(lexicon.parse_phonemes(arpabet, "arpabet").split("#"))
            same += sum(word in words for word in line.split())
            total += len(line.split())
        assert same / total > 0.9, same / total

    return Contest(
        work="Transcribe",
        data=data,
        peer="g2p-en",
        target=20,
        ours=lambda: list(lexicon.Transcriber().transcribe_lines(texts)),
        theirs=lambda: [g2p(text) for text in texts[::step]],
        agree=agree,
        share=len(texts[::step]) / len(texts),
    )
