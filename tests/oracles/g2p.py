"""g2p-en itself, with the download, the corpus and the tagger that need a network stubbed."""

from types import SimpleNamespace
from unittest import mock

from misheard.lexicon.english.dictionary import citation_form, cmudict


def offline_g2p():
    """g2p-en's pipeline on our copy of CMUdict, with every word tagged as a noun."""
    import nltk

    corpus = {word: [citation_form(word).split()] for word in cmudict()}
    with mock.patch.object(nltk, "download"):
        from g2p_en import g2p
    g2p.cmudict = SimpleNamespace(dict=lambda: corpus)
    g2p.pos_tag = lambda words: [(word, "NN") for word in words]
    return g2p.G2p()
