"""Whole analyses in other languages."""

import sys

import pandas as pd
import pytest

from misheard import datasets, engine
from misheard.lexicon.languages import speech
from tests.verification.languages import PLANTED, recovered, simulated_spanish

HOMOPHONES = {
    "en-GB": "caught/court father/farther one/won paw/pour wholly/holy marshal/martial two/2",
    "es": "vaca/baca hola/ola haya/halla tuvo/tubo hierba/yerba echo/hecho dos/2",
    "de": "Rad/Rat viel/fiel Meer/mehr Lied/Lid Seite/Saite Stadt/statt zwei/2",
    "fr": "vert/verre mer/mère sans/cent foie/fois maître/mettre ses/ces deux/2",
    "nl": "hard/hart wij/wei rauw/rouw ijs/eis ligt/licht wordt/word twee/2",
}
MINIMAL_PAIRS = {
    "en-GB": "cot/caught cot/cart hair/here chip/ship cat/cart coat/kite",
    "es": "pero/perro casa/caza año/ano peine/pene chino/fino pata/bata",
    "de": "Miete/Mitte schon/schön Zeit/seit Pfand/Hand Haus/heiß Kirche/Kirsche",
    "fr": "vin/vent tu/tout poisson/poison lui/Louis beau/bon pain/bain",
    "nl": "man/maan huis/hijs pak/bak deur/door kou/koe",
}


@pytest.mark.parametrize("language", HOMOPHONES)
@pytest.mark.parametrize(("pairs", "errors"), [(HOMOPHONES, 0), (MINIMAL_PAIRS, 1)])
def test_homophones_give_no_error_and_minimal_pairs_one(language, pairs, errors):
    said, typed = zip(*(pair.split("/") for pair in pairs[language].split()), strict=True)
    scores = engine.compare(said, typed, language=language)
    assert scores.substitutions.values.tolist() == [errors] * len(said)
    assert not (scores.deletions + scores.insertions).any()
    assert scores.words_correct.values.tolist() == [1 - errors] * len(said)


def test_planted_confusions_come_back_from_typed_spanish_and_no_others():
    found = recovered(simulated_spanish(800, seed=1))
    assert found.head(3).to_dict() == pytest.approx(PLANTED, abs=0.04)
    assert found.iloc[3] < 0.02


def test_engine_functions_take_the_languages_table_by_default():
    trials = datasets.read_trials(simulated_spanish(40, seed=2), language="es")
    assert engine.align(trials).attrs["costs"] == "es"
    assert engine.align(trials, costs="flat").attrs["costs"] == "flat"
    assert engine.permutation_test(trials, n_resamples=99, rng=0)["p_value"].min() < 0.05
    first = engine.phoneme_table(trials).query("trial == 1 and operation != 'insertion'")
    assert " ".join(first["word"].unique()) == trials["stimulus"].values[0]
    assert first["stress"].notna().all()


def test_a_spanish_study_is_contrasted_and_reopens_without_the_extra(
    misheard, tmp_path, monkeypatch
):
    quiet, noisy = simulated_spanish(400, 3, {}), simulated_spanish(400, 3, {("p", "t"): 0.8})
    table = pd.concat([quiet.assign(condition="quiet"), noisy.assign(condition="noisy")])
    table.to_csv(tmp_path / "trials.csv", index=False)
    arguments = ["sentences", "trials.csv", "-o", "out", "--permutations", 60, "--no-report"]
    assert "--language es" in misheard(*arguments, cwd=tmp_path, fails=True).stderr
    misheard(*arguments, "--language", "es", cwd=tmp_path)
    contrasts = pd.read_csv(tmp_path / "out/contrasts.csv")
    found = set(contrasts[contrasts["finding"].astype(bool)]["measure"])
    assert {"percent_words_correct", "place - voicing"} <= found
    assert "voicing" not in found

    for module in ("espeakng_loader", "phonemizer", "unicode_rbnf"):
        monkeypatch.setitem(sys.modules, module, None)
    speech._voice.cache_clear()
    misheard("report", "out/study.nc", cwd=tmp_path)
    assert "European Spanish" in (tmp_path / "out/report.html").read_text("utf-8")
    misheard("confusions", "out/study.nc", "-o", "again", "--no-report", cwd=tmp_path)
    information = pd.read_csv(tmp_path / "again/information.csv")
    assert set(information["feature"]) == {"consonants", "vowels"}


def test_transcribe_and_align_write_ipa(misheard):
    lines = misheard("transcribe", "-", "--language", "de", input="Zwei Züge\n\n?\nAxt\n").stdout
    assert lines == "tsvaɪ tsyːɡə\n\n\nakst\n"
    assert "3 of 4 phonemes" in misheard("align", "chico", "pico", "--language", "es").stdout
    in_ipa = misheard("align", "tʃiko", "piko", "--language", "es", "--phonemic", "ipa")
    assert "3 of 4 phonemes" in in_ipa.stdout
    wrong = misheard("transcribe", "-", "--language", "de", "--alphabet", "arpabet", fails=True)
    assert "IPA only" in wrong.stderr


@pytest.mark.parametrize(
    ("language", "text"),
    [("fr", "Un œuf, un cœur ... xx [rires] 好 au parking"), ("en-GB", "I read teh zorp xx ??")],
)
def test_words_csv_can_be_given_back_unchanged(misheard, tmp_path, language, text):
    arguments = ["transcribe", "-", "--language", language, "--stress"]
    first = misheard(*arguments, "--words", "words.csv", input=text, cwd=tmp_path)
    again = misheard(*arguments, "--lexicon", "words.csv", input=text, cwd=tmp_path)
    assert again.stdout == first.stdout


def test_keywords_in_capitals_keep_their_accents():
    scores = engine.compare(
        "el NIÑO comió 2 PIÑAS", "el nino piñas", language="es", keywords="capitals"
    )
    assert (scores.keywords.item(), scores.keywords_correct.item()) == (2, 1)


def test_costs_are_derived_in_the_languages_phonemes():
    trials = datasets.read_trials(simulated_spanish(300, seed=4), language="es")
    table = engine.derive_costs(engine.fit_channel(trials).counts(trials)).costs
    costs = pd.DataFrame(table.substitution, table.symbols, table.symbols)
    assert table.symbols == engine.load_costs("es").symbols
    assert costs.loc["p", "t"] < costs.loc["p", "p":].median() < costs.loc["p", "ai"]
