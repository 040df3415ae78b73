from collections import Counter, defaultdict
from statistics import fmean

import numpy as np
import pandas as pd
import pytest
import xarray as xr

from misheard import datasets, engine
from tests.oracles import uncertainty as oracle
from tests.verification.permutation import study as simulated
from tests.verification.permutation import uniform_errors


@pytest.fixture(scope="module")
def trials():
    rng = np.random.default_rng(0)
    garble = uniform_errors(rng, 0.5)
    return simulated(rng, lambda said, k: garble(said[k % 3 :], k) + "t" * (k % 2), 12, 4)


@pytest.fixture(scope="module", params=[False, True], ids=["aligned", "as published"])
def study(request, trials):
    return engine.analyze_sentences(
        trials, counts="aligned", n_resamples=50, rng=0, as_published=request.param
    )


def counted_rows(study):
    rows = datasets.table(study, "trials")
    as_published = datasets.provenance(study)["options"]["as_published"]
    return rows[rows.n_alignments <= 2] if as_published else rows


def columns_of(row):
    pairs = zip(row.stimulus_aligned, row.response_aligned, strict=True)
    return [column for column in pairs if "#" not in column]


def test_counts_are_the_aligned_columns(study):
    expected = Counter(
        (row.subject, "all", *column)
        for row in counted_rows(study).itertuples()
        for column in columns_of(row)
    )
    counts = study["counts"].to_series()
    assert counts[counts > 0].to_dict() == expected


def test_no_trial_is_dropped_from_the_scores(study, trials):
    rows, summary = (datasets.table(study, name) for name in ("trials", "summary"))
    assert rows.response.tolist() == trials.response.values.tolist()
    assert (rows.phonemes == rows.phonemes_correct + rows.substitutions + rows.deletions).all()
    sums = rows.groupby("subject").sum(numeric_only=True).loc[summary.subject]
    for name in ["phonemes", "phonemes_correct", "insertions", "words_correct"]:
        assert summary[name].tolist() == sums[name].tolist()
    matches = datasets.table(study, "matches").set_index("phonemes_correct")
    assert matches.true_pairs[matches.true_pairs > 0].to_dict() == Counter(rows.phonemes_correct)
    assert matches.random_pairs.sum() == pytest.approx(len(rows))


def test_figure_2_and_the_response_distributions(study, trials):
    heard = defaultdict(list)
    for row in counted_rows(study).itertuples():
        spoken = [column for column in columns_of(row) if column[0] != "-"]
        for position, (said, response) in enumerate(spoken, 1):
            heard[row.stimulus, position, said].append(response)

    stored = defaultdict(Counter)
    for row in datasets.table(study, "distributions").itertuples():
        key = trials.stimulus.values[row.first_trial], row.position, row.stimulus_phoneme
        stored[key][row.response_phoneme] = row.count
    assert stored == {key: Counter(responses) for key, responses in heard.items()}

    bits = defaultdict(list)
    for (_, _, said), responses in heard.items():
        if errors := [response for response in responses if response not in (said, "-")]:
            bits[said].append(oracle.entropy(errors))
    found = datasets.table(study, "uncertainty").set_index("phoneme").true_bits.dropna()
    assert found.to_dict() == pytest.approx({said: fmean(each) for said, each in bits.items()})


def test_too_few_permutations_are_named(study):
    assert "With 50 permutations no adjusted" in " ".join(datasets.provenance(study)["notes"])


def test_a_subjects_uncertainty_pools_by_phoneme():
    rows = {"stimulus": ["pa", "pi", "pu", "po", "ta"], "response": ["ba", "bi", "mu", "po", "da"]}
    study = engine.analyze_sentences(datasets.read_trials(pd.DataFrame(rows), phonemic="dectalk"))
    summary = datasets.table(study, "summary").iloc[0]
    assert summary.uncertainty_by_phoneme == pytest.approx(oracle.entropy_of_two("bbm"))
    assert summary.uncertainty_by_phoneme_raw == pytest.approx(oracle.entropy("bbm") / 2)


def test_chance_is_the_score_of_the_other_stimulus():
    rows = {"stimulus": ["big red bus", "big tree"], "response": ["big red bus", "tree"]}
    study = engine.analyze_sentences(datasets.read_trials(pd.DataFrame(rows)), costs="flat")
    summary = datasets.table(study, "summary").iloc[0]
    swapped = pd.DataFrame(rows | {"stimulus": rows["stimulus"][::-1]})
    aligned = engine.align(datasets.read_trials(swapped), costs="flat")
    assert summary.chance_words_correct == pytest.approx(100 / 5)
    assert summary.chance_phonemes_correct == pytest.approx(
        100 * aligned.phonemes_correct.sum().item() / aligned.phonemes.sum().item()
    )


TABLE = """listener,snr,stimulus,response
01,-6,None of us came.,none
01,-6,Pass the salt.,
01,0,We like green tea.,NA
01,0,Close the gate.,null
02,-6,None of us came.,some of us came
02,-6,Pass the salt.,pass this all
02,0,We like green tea.,we light green tea
02,0,Close the gate.,close the gate
"""


def test_the_command(misheard, tmp_path, monkeypatch):
    (tmp_path / "trials.csv").write_text(TABLE)
    options = ["sentences", "trials.csv", "--condition", "snr", "--phonemes", "--no-report", "-o"]
    done = misheard(*options, "out", cwd=tmp_path)
    assert "Costs: visual" in done.stdout

    rows = pd.read_csv(tmp_path / "out/trials.csv", keep_default_na=False, dtype={"listener": str})
    assert rows.listener.tolist() == ["01"] * 4 + ["02"] * 4
    assert rows.words_correct.tolist() == [1, 0, 0, 0, 3, 1, 3, 3]
    assert (rows.deletions == rows.phonemes).tolist() == [False, True] + [False] * 6
    summary = pd.read_csv(tmp_path / "out/summary.csv")
    assert summary.snr.tolist() == [-6, 0, -6, 0]
    with xr.open_dataset(tmp_path / "out/study.nc") as root:
        assert root.counts.dims == ("subject", "condition", "stimulus", "response")
        assert root.counts.drop_sel(stimulus="-").sum() == rows.phonemes.sum()
    assert pd.read_csv(tmp_path / "out/phonemes.csv").position.count() == rows.phonemes.sum()

    monkeypatch.setenv("NUMBA_NUM_THREADS", "5")
    misheard(*options, "again", cwd=tmp_path)
    for table in (tmp_path / "out").glob("*.csv"):
        assert table.read_bytes() == (tmp_path / "again" / table.name).read_bytes()


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("stimulus,other\na cat,b\n", [], "--response"),
        ("stimulus,response\na cat,cat\n...,dog\n", [], "row 3, stimulus: The stimulus is empty"),
        ("stimulus,response\nk@t,k?t\n", ["--phonemic", "dectalk"], "'?' in 'k?t' is not"),
        ("stimulus,response\na,a\n", ["--permutations", "-5"], "from 0 to 1,000,000"),
        (
            "subject,item,stimulus,response\n" + "".join(f"{k},{k},a,a\n" for k in range(3000)),
            ["--condition", "item"],
            "3,000",
        ),
    ],
    ids=["missing column", "empty stimulus", "unknown symbol", "permutations", "huge tensor"],
)
def test_a_mistake_leaves_no_output(misheard, tmp_path, text, options, message):
    (tmp_path / "in.csv").write_text(text)
    done = misheard("sentences", "in.csv", *options, "-o", "out", cwd=tmp_path, fails=True)
    assert message in done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["in.csv"]


def test_align_lists_equal_cost_alignments(misheard):
    done = misheard("align", "bit", "bit it", "--costs", "viseme", "--all", "--limit", 2)
    assert done.stdout.startswith("Stimulus  #bIt --#\nResponse  #bIt#It#\n3 of 3 phonemes correct")
    assert done.stdout.count("Stimulus  ") == 2
    assert "Cost 2. 3 alignments have this cost." in done.stdout


def test_a_note_says_when_the_responses_owe_nothing_to_the_stimuli():
    rng = np.random.default_rng(0)
    words = ["red", "fish", "jump", "over", "milk", "shoe", "long", "day", "thin", "book"]
    texts = [" ".join(rng.choice(words, 4)) for _ in range(120)]

    def notes(responses):
        trials = datasets.read_trials(pd.DataFrame({"stimulus": texts[:60], "response": responses}))
        study = engine.analyze_sentences(trials, n_resamples=0, rng=0)
        return " ".join(datasets.provenance(study)["notes"])

    assert "lost or guessed" in notes(texts[60:])
    assert "lost or guessed" not in notes([text.replace("red", "bed") for text in texts[:60]])
