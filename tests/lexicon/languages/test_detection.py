import itertools

import pandas as pd
import pytest

from misheard import engine
from misheard.lexicon import MisheardError
from misheard.lexicon.languages.detection import refuse_other_language
from tests.real_data import SHARED

SYLLABLES = [c + v for c in "ptkbdgmnlsfvr" for v in "aeiou"]


@pytest.mark.parametrize(
    ("remedy", "stimuli"),
    [
        ("'es'", ["El perro come carne."]),
        ("'es'", ["La casa es muy grande", "El niño come pan"]),
        ("'es'", ["perro", "casa", "gato", "mesa", "leche", "silla"]),
        ("'de'", ["Peter kauft drei nasse Autos", "Britta bekommt zwölf schöne Blumen"]),
        ("'de'", ["HUND", "TISCH", "BROT", "ARM", "MILCH"]),
        ("'fr'", ["Le chat dort sur la table", "Il fait beau aujourd'hui"]),
        ("'nl'", ["De bal vloog over de schutting", "Morgen wil ik maar een liter melk"]),
        (";", ["Il cane mangia sempre la carne"]),
        (";", ["Flickan läser en bok på ängen"]),
    ],
)
def test_other_languages_are_refused(remedy, stimuli):
    with pytest.raises(MisheardError, match=f"not English.*Give language={remedy}"):
        refuse_other_language(stimuli)


@pytest.mark.parametrize(
    "stimuli",
    [
        SYLLABLES,
        [f"a{c}a" for c in "ptkbdgmnlsfvr"],
        ["la de da", "du le se", "el en es"],
        list(map("".join, itertools.product(SYLLABLES, repeat=2))),
        list(map("".join, itertools.product("ptkbdgmnls", "a", "ptkbdgmnls", "a"))),
        list(map("".join, itertools.product(SYLLABLES, "ptkbdgmnls"))),
        [" ".join(SYLLABLES[at::7]) for at in range(7)],
        ["blick", "wug", "dax", "toma", "modi", "fep", "zorp", "gade", "sode", "nade"],
        ["José", "Zoë", "François", "Müller", "Søren", "Siobhán"],
        ["Juan de la Cruz", "Maria del Rio", "Pedro", "Carlos", "Hans van der Berg"],
        ["the naïve fiancée", "a café", "jalapeño purée", "déjà vu"],
        ["The yigs wur vumly rixing hum in jegest miv"],
    ],
)
def test_nonwords_names_and_syllables_run(stimuli):
    assert refuse_other_language(stimuli) is None


@pytest.mark.parametrize("name", ["clarity", "shan2022", "eccc", "crowdspeech", "mafi"])
def test_real_english_runs_even_a_stimulus_at_a_time(name):
    if not SHARED.exists():
        pytest.skip("The real data are absent.")
    stimuli = pd.read_csv(SHARED / "sentences" / f"{name}.csv")["stimulus"].dropna().unique()
    for chosen in [list(stimuli), *([text] for text in stimuli[:300])]:
        assert refuse_other_language(chosen) is None


def test_naming_english_reads_anything_as_english():
    with pytest.raises(MisheardError, match="language='es'"):
        engine.compare("el perro come carne", "el perro")
    assert engine.compare("el perro come carne", "el perro", language="en-US").words_correct == 2
