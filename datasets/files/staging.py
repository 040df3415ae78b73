"""Put files into a folder whole or not at all, and never over somebody else's.

Files are written in a hidden folder beside their place, and then renamed. A hidden record keeps
the checksum of each, which is how a later run tells its own files from a user's.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path

from filelock import FileLock

from ...lexicon import MisheardError
from ...lexicon.errors import named
from .text import FilePath

Writer = Callable[[Path], object]
Record = dict[str, list[str]]

_RECORD = ".misheard-files.json"
# What the last analysis into a folder was, and which files it wrote.
RUN = ".misheard-run.json"
_LOCK = ".misheard-lock"
_STAGE = ".misheard-partial"


def publish(
    folder: Path,
    writers: Mapping[str, Writer],
    *,
    inputs: Iterable[FilePath] = (),
    superseded: Callable[[], Iterable[str]] = tuple,
) -> list[Path]:
    """Write each named file, and remove those of our earlier files that are `superseded`."""
    check_folder(folder)
    inputs = list(inputs)
    try:
        if not (folder / _LOCK).exists():  # so that a refusal leaves no lock behind
            check_replaceable(folder, writers, inputs)
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / _LOCK):
            record = read_record(folder)
            stale = [name for name in superseded() if name in record and name not in writers]
            check_replaceable(folder, [*writers, *stale], inputs)
            try:
                checksums = _stage(folder / _STAGE, writers)
                try:
                    _swap(folder, record, checksums, stale)
                except PermissionError as error:
                    raise _rescue(folder, checksums, error) from error
            finally:
                shutil.rmtree(folder / _STAGE, ignore_errors=True)
    except OSError as error:
        raise MisheardError(
            f"Cannot write to {folder}: {error.strerror or error}. Make room, close any program "
            "that has the files open, or choose another place with -o."
        ) from error
    return [folder / name for name in writers]


def check_folder(folder: Path) -> None:
    """Refuse a folder that cannot be made or written to."""
    nearest = next(path for path in [folder, *folder.absolute().parents] if path.exists())
    if not nearest.is_dir():
        raise MisheardError(f"{nearest} is a file, not a folder. Choose another place with -o.")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise MisheardError(f"You may not write to {nearest}. Choose another place with -o.")


def check_replaceable(folder: Path, names: Iterable[str], inputs: Iterable[FilePath]) -> None:
    """Refuse to replace an input, or any file that is not as misheard left it."""
    record = read_record(folder)
    inputs = [path for path in inputs if Path(path).exists()]
    for name in names:
        path = folder / name
        check_folder(path.parent)
        if not path.exists() or name == RUN:
            continue
        if any(map(path.samefile, inputs)):
            reason = "is an input of this run"
        elif name not in record or not path.is_file():
            reason = "exists, and misheard has no record of writing it"
        elif _checksum(path) not in record[name]:
            reason = "has been changed since misheard wrote it"
        else:
            continue
        # This is the one result that is meant to be edited and passed back.
        remedy = (
            f"Rename it and give that to {named('lexicon')}" if name == "words.csv" else "Move it"
        )
        raise MisheardError(
            f"{path} {reason}, so it will not be overwritten. {remedy}, or choose another place "
            "with -o."
        )


def check_not_open(folder: Path, names: Iterable[str]) -> None:
    """Refuse a file that cannot be changed, as on Windows while Excel shows it."""
    for path in (folder / name for name in names):
        try:
            with suppress(FileNotFoundError):
                path.open("rb+").close()
        except PermissionError as error:
            raise MisheardError(
                f"{path} is open in another program, or is read-only. Close it, or choose another "
                "place with -o."
            ) from error


def read_record(folder: Path) -> Record:
    """The checksums of our files in a folder. Without a readable record, no file is ours."""
    try:
        record = dict(json.loads((folder / _RECORD).read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}
    inside = folder.resolve()
    return {name: record[name] for name in record if inside in (inside / name).resolve().parents}


def _stage(stage: Path, writers: Mapping[str, Writer]) -> Record:
    shutil.rmtree(stage, ignore_errors=True)  # left by a run that was killed
    stage.mkdir()
    checksums = {}
    for number, (name, write) in enumerate(writers.items()):
        path = stage / str(number)
        write(path)
        with path.open("rb+") as written:
            os.fsync(written.fileno())
        checksums[name] = [_checksum(path)]
    return checksums


def _swap(folder: Path, old: Record, new: Record, stale: list[str]) -> None:
    """Old and new files are never side by side, and if this fails the old ones are put back."""
    _write_record(folder, old | {name: old.get(name, []) + new[name] for name in new})
    # A lone file replaces its predecessor in one step.
    leaving = [*stale, *new] if len(stale) + len(new) > 1 else []
    moves = [(folder / name, folder / _STAGE / f"old-{i}") for i, name in enumerate(leaving)]
    moves = [(path, aside) for path, aside in moves if path.exists()]
    moves += [(folder / _STAGE / str(number), folder / name) for number, name in enumerate(new)]
    started = []
    try:
        for source, target in moves:
            target.parent.mkdir(parents=True, exist_ok=True)
            started.append((source, target))
            source.replace(target)
    except BaseException:
        for source, target in reversed(started):
            if not source.exists():
                target.rename(source)
        raise
    for emptied in {(folder / name).parent for name in stale} - {folder}:
        with suppress(OSError):  # it holds other files
            emptied.rmdir()
    _write_record(folder, {name: old[name] for name in old if name not in stale} | new)


def _rescue(folder: Path, new: Record, error: PermissionError) -> MisheardError:
    """Keep the new files in a folder of their own, where an old one cannot be replaced."""
    spare = next(path for n in count(1) if not (path := folder / f"new-{n}").exists())
    for number, name in enumerate(new):
        (spare / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / _STAGE / str(number)).rename(spare / name)
    (spare / _RECORD).write_text(json.dumps(new, indent=1), encoding="utf-8")
    paths = [path for path in (error.filename, error.filename2) if path and _STAGE not in str(path)]
    return MisheardError(
        f"{next(iter(paths), folder)} cannot be replaced, perhaps because it is open in Excel. The "
        f"earlier results are unchanged, and the new ones are in {spare}. Close the file before "
        "the next run."
    )


def _write_record(folder: Path, record: Record) -> None:
    staged = folder / _STAGE / _RECORD
    staged.write_text(json.dumps(record, indent=1), encoding="utf-8")
    staged.replace(folder / _RECORD)


def _checksum(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
