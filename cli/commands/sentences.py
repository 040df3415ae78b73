"""``misheard sentences``."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..options import common as options
from ..options import information, text
from ..options import reading as table

EXAMPLE = "Example: misheard sentences trials.csv --condition snr --costs auditory -o out"


def sentences(
    files: Annotated[
        list[Path],
        Argument(metavar="FILE...", help="Tables of stimuli and responses: CSV, TSV, xlsx, JSON."),
    ],
    output: options.OutputFolder,
    costs: options.CostTable = "visual",
    permutations: Annotated[
        int, Option(metavar="N", help="How many shuffles the p-values rest on.")
    ] = 1000,
    seed: options.RandomSeed = 0,
    stimulus: table.StimulusColumn = None,
    response: table.ResponseColumn = None,
    subject: table.SubjectColumn = None,
    condition: table.ConditionColumns = None,
    group: table.GroupColumn = None,
    sheet: table.SheetName = None,
    file_names: table.FileNames = None,
    phonemic: text.Phonemic = None,
    lexicon: text.LexiconFile = None,
    non_rhotic: text.NonRhotic = False,
    keep_spelling: text.KeepSpelling = False,
    unheard: text.Unheard = None,
    heard: text.Heard = None,
    keywords: text.Keywords = None,
    rule: text.AddedRules = None,
    no_rule: text.RemovedRules = None,
    acceptable: text.AcceptableFile = None,
    features: information.Features = None,
    phonemes: information.PhonemeRows = False,
    as_published: options.AsPublished = False,
    scheduler: options.Scheduler = None,
    no_report: options.NoReport = False,
) -> None:
    """Transcribe, align and score typed responses, and test true against random pairs."""
    from ... import datasets, engine
    from ..finishing import finish
    from ..running import running
    from ..summaries.sentences import print_summary

    inputs = [*files, *(Path(path) for path in (lexicon, acceptable, costs, features) if path)]
    datasets.check_output(output, inputs)
    cost_table = engine.load_costs(costs)
    with running(scheduler) as client:
        trials = datasets.read_trials(
            files,
            stimulus=stimulus,
            response=response,
            subject=subject,
            condition=condition,
            group=group,
            sheet=sheet,
            file_names=file_names,
            phonemic=text.phonemic_alphabet(phonemic, cost_table.symbols),
            lexicon=lexicon,
            non_rhotic=non_rhotic,
            correct_spelling=not keep_spelling,
            unheard=text.unheard_marks(unheard, heard),
            keywords=keywords,
        )
        study = engine.analyze_sentences(
            trials,
            costs=cost_table,
            n_resamples=permutations,
            rng=seed,
            as_published=as_published,
            rules=text.scoring_rules(rule, no_rule),
            acceptable=datasets.read_acceptable(acceptable) if acceptable else None,
            features=features,
            client=client,
        )
        rows = {"phonemes.csv": engine.phoneme_table(trials, costs=cost_table)} if phonemes else {}
    finish(study, print_summary, output, inputs=inputs, no_report=no_report, extra=rows)
