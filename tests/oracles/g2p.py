"""g2p-en's own model, without the download and the dictionary that need a network."""

from unittest import mock


def offline_g2p():
    with mock.patch("nltk.download"), mock.patch("nltk.corpus.cmudict", mock.Mock()):
        from g2p_en import G2p

        return G2p()
