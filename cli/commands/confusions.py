"""``misheard confusions``."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from ..options import common as options
from ..options.groups import grouped
from ..options.information import Features
from ..options.labels import Labels
from ..options.reading import Counts, Pool

EXAMPLE = "Example: misheard confusions consonants.csv --condition modality -o out"


def _name_of(modality: str) -> object:
    return Option(
        metavar="NAME",
        help=f"The {modality} condition, where its name is not a usual one.",
        rich_help_panel="Audiovisual integration",
    )


@grouped
def confusions(
    *,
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
    pool: Pool = False,
    features: Features = None,
    as_published: options.AsPublished = False,
    scheduler: options.Scheduler = None,
    no_report: options.NoReport = False,
    reading: Counts,
    labels: Labels,
) -> None:
    """Fit the choice model to confusion matrices, and test audiovisual integration."""
    from ... import datasets, engine
    from ..finishing import finish
    from ..running import running
    from ..summaries.confusions import print_summary

    settings = [Path(path) for path in (features, labels.label_map) if path]
    inputs = [*files, *reading.inputs, *settings]
    datasets.check_output(output, inputs, analysis="confusions")
    counts = datasets.read_confusions(files, pool=pool, **vars(reading))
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
            **labels.keywords(),
            client=client,
        )
    finish(study, print_summary, output, inputs=inputs, no_report=no_report)
