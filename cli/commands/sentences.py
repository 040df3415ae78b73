"""``misheard sentences``."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from ..options import common as options
from ..options.groups import grouped
from ..options.information import Features, PhonemeRows
from ..options.reading import Trials
from ..options.text import Keywords, Phonemic, Scoring, Spelling, phonemic_alphabet

EXAMPLE = "Example: misheard sentences trials.csv --condition snr --costs auditory -o out"


@grouped
def sentences(
    *,
    files: Annotated[
        list[Path],
        Argument(metavar="FILE...", help="Tables of stimuli and responses: CSV, TSV, xlsx, JSON."),
    ],
    output: options.OutputFolder,
    primary: Annotated[
        Literal["phonemes", "words", "keywords"] | None,
        Option(help="The score that conclusions rest on: keywords if scored, else phonemes."),
    ] = None,
    counts: Annotated[
        Literal["learned", "aligned"] | None,
        Option(help="Confusions learned from all trials (the default), or the comparator's."),
    ] = None,
    costs: options.CostTable = "auto",
    permutations: Annotated[
        int, Option(metavar="N", help="How many shuffles the p-values rest on.")
    ] = 1000,
    seed: options.RandomSeed = 0,
    phonemic: Phonemic = None,
    keywords: Keywords = None,
    features: Features = None,
    phonemes: PhonemeRows = False,
    as_published: options.AsPublished = False,
    scheduler: options.Scheduler = None,
    no_report: options.NoReport = False,
    reading: Trials,
    spelling: Spelling,
    scoring: Scoring,
) -> None:
    """Transcribe, align and score typed responses, and test true against random pairs."""
    from ... import datasets, engine
    from ..finishing import finish
    from ..running import running
    from ..summaries.sentences import print_summary

    inputs = [
        *files,
        *reading.inputs,
        *(Path(path) for path in (spelling.lexicon, scoring.acceptable, costs, features) if path),
    ]
    datasets.check_output(output, inputs, analysis="sentences")
    cost_table = engine.load_costs(costs)
    with running(scheduler) as client:
        trials = datasets.read_trials(
            files,
            **vars(reading),
            phonemic=phonemic_alphabet(phonemic, costs, cost_table.symbols, spelling.language),
            **spelling.keywords(),
            keywords=keywords,
        )
        study = engine.analyze_sentences(
            trials,
            primary=primary,
            counts=counts,
            costs=costs if costs == "auto" else cost_table,
            n_resamples=permutations,
            rng=seed,
            as_published=as_published,
            **scoring.keywords(),
            features=features,
            client=client,
        )
        used = engine.Costs.from_dataset(datasets.results(study, "costs"))
        rows = {"phonemes.csv": engine.phoneme_table(trials, costs=used)} if phonemes else {}
    finish(study, print_summary, output, inputs=inputs, no_report=no_report, extra=rows)
