"""``misheard confusions``."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from ..options import common as options
from ..options import labels as label_options
from ..options import reading as table
from ..options.information import Features

EXAMPLE = "Example: misheard confusions consonants.csv --condition modality -o out"


def _name_of(modality: str) -> object:
    return Option(
        metavar="NAME",
        help=f"The {modality} condition, where its name is not a usual one.",
        rich_help_panel="Audiovisual integration",
    )


def confusions(
    files: Annotated[
        list[Path],
        Argument(metavar="FILE...", help="Trials, counts, matrices, or a study.nc from sentences."),
    ],
    output: options.OutputFolder,
    objective: Annotated[
        Literal["likelihood", "correlation"] | None,
        Option(help="What the fit maximises: likelihood by default; the paper used correlation."),
    ] = None,
    penalty: Annotated[
        float, Option(metavar="WEIGHT", help="Of the likelihood in fits.csv; 0 for none.")
    ] = 1.0,
    resamples: Annotated[
        int | None,
        Option(
            metavar="N", help="For each subject's tests: 999 by default, more in large studies."
        ),
    ] = None,
    seed: options.RandomSeed = 0,
    audio: Annotated[str | None, _name_of("audio-only")] = None,
    visual: Annotated[str | None, _name_of("visual-only")] = None,
    audiovisual: Annotated[str | None, _name_of("audiovisual")] = None,
    stimulus: table.StimulusColumn = None,
    response: table.ResponseColumn = None,
    subject: table.SubjectColumn = None,
    condition: table.ConditionColumns = None,
    group: table.GroupColumn = None,
    count: table.CountColumn = None,
    sheet: table.SheetName = None,
    file_names: table.FileNames = None,
    n_trials: table.TrialCount = None,
    pool: table.Pool = False,
    features: Features = None,
    alphabet: label_options.LabelAlphabet = None,
    label_map: label_options.LabelMap = None,
    as_published: options.AsPublished = False,
    scheduler: options.Scheduler = None,
    no_report: options.NoReport = False,
) -> None:
    """Fit the choice model to confusion matrices, and test audiovisual integration."""
    from ... import datasets, engine
    from ..finishing import finish
    from ..running import running
    from ..summaries.confusions import print_summary

    inputs = [*files, *(Path(path) for path in (features, label_map) if path)]
    datasets.check_output(output, inputs)
    counts = datasets.read_confusions(
        files,
        stimulus=stimulus,
        response=response,
        subject=subject,
        condition=condition,
        group=group,
        count=count,
        sheet=sheet,
        file_names=file_names,
        n_trials=n_trials,
        pool=pool,
    )
    from_sentences = counts.attrs["source"] == "alignments"
    with running(scheduler) as client:
        study = engine.analyze_confusions(
            datasets.open_study(files[0]) if from_sentences else counts,
            objective=objective,
            penalty=penalty,
            n_resamples=resamples,
            rng=seed,
            as_published=as_published,
            audio=audio,
            visual=visual,
            audiovisual=audiovisual,
            features=features,
            alphabet=alphabet,
            label_map=datasets.read_label_map(label_map) if label_map else None,
            client=client,
        )
    finish(study, print_summary, output, inputs=inputs, no_report=no_report)
