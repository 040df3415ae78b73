"""From a table as an experiment saved it to one with plain stimuli and responses."""

from ...lexicon import MisheardError
from ...lexicon.errors import named
from ..files.input_table import Table, header_key
from .columns import NO_COLUMN, Asked, Parts, as_list, find_parts
from .exports import qualtrics
from .exports.markup import with_field
from .exports.program import Columns, Program
from .exports.programs import decoded
from .key import Key
from .labels import without_other_rows
from .selection import Selection
from .wide import unfold, with_row_numbers


def prepared_parts(
    table: Table,
    asked: Asked,
    program: Program,
    selection: Selection,
    *,
    key: Key | None,
    wide: bool,
    spelled: bool,
) -> Parts:
    """Unfold a wide table, decode its answers, join the key, and find the columns' parts."""

    def in_key(name: str) -> bool:
        return key is not None and not table.find(name) and bool(key.table.find(name))

    if program is qualtrics.PROGRAM and "status" not in selection.columns:
        table = qualtrics.without_previews(table)
    text_name = next(filter(in_key, as_list(asked["stimulus"])), None)
    own = {part: [name for name in as_list(asked[part]) if not in_key(name)] for part in asked}
    for name in own["response"]:
        table = with_field(table, name)
    if not own["subject"] and program.subject and table.find(program.subject):
        usual = find_parts(table, own | {"stimulus": NO_COLUMN, "response": NO_COLUMN})
        own["subject"] = [] if usual.columns["subject"] else [program.subject]
    if wide:
        table, own = _unfolded(table, own, selection, key)
    parts = find_parts(table, own)
    if key:
        parts.require("response")
        if parts.get("stimulus") is None:
            ids = key.column_of_ids(table, parts.unused())
            parts = Parts(table, parts.columns | {"stimulus": [ids]})
    stimulus, response = parts.get("stimulus"), parts.get("response")
    if stimulus is None or response is None:
        return parts  # perhaps a matrix

    columns = Columns(stimulus, response, selection.kept_by)
    table = decoded(table, program, columns, spelled=spelled)
    if not key:
        return Parts(table, parts.columns)
    table = without_other_rows(Parts(table, parts.columns)).table
    table, stimulus = key.joined(table, stimulus, text_name, spelled=spelled)
    settled = {"stimulus": [stimulus], "response": [response], "subject": parts.columns["subject"]}
    return find_parts(table, asked, settled)


def _unfolded(
    table: Table, asked: dict[str, list[str]], selection: Selection, key: Key | None
) -> tuple[Table, dict[str, list[str]]]:
    if asked["stimulus"] or asked["response"]:
        raise MisheardError(
            f"With {named('wide')}, the headings are the stimuli and the cells are the responses. "
            f"Leave out {named('stimulus')} and {named('response')}."
        )
    labels = asked | {"stimulus": [NO_COLUMN], "response": [NO_COLUMN]}
    if not asked["subject"] and find_parts(table, labels).get("subject") is None:
        table = with_row_numbers(table)
    free = find_parts(table, labels).unused()
    labelling = [
        i
        for i, name in enumerate(table.header)
        if i not in free or (not key and header_key(name) in selection.columns)
    ]
    table = unfold(table, labelling, key, blanks_settled="response" in selection.columns)
    return table, asked | {"stimulus": ["item"], "response": ["response"]}
