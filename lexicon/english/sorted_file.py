"""A sorted data file that is searched where it lies.

Parsing a dictionary's lines would take longer than transcribing most studies.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from pathlib import Path

DATA = Path(__file__).parents[1] / "data"

_PAGE_BYTES = 512


class SortedFile(Mapping[str, str]):
    """The rest of each line, under the word before the first `separator`.

    `changes` replace the lines of their words, and a change to None removes one.

    >>> words = SortedFile("cmudict.dict", " ", {"dog": None})
    >>> words["cat"], "dog" in words, "catt'" in words
    ('K AE1 T', False, False)
    """

    def __init__(self, name: str, separator: str, changes: Mapping[str, str | None]) -> None:
        self._separator, self.changes = separator, changes
        self.text = text = (DATA / name).read_text("ascii")
        self._head = re.compile(f"\n([^{separator}]+)")
        found = [self._head.search(text, at) for at in range(0, len(text), _PAGE_BYTES)]
        heads = [head for head in found if head]
        self._first_words = [head[1] for head in heads]
        # Page 0 is the first line, which no line break precedes.
        self._starts = [0, *(head.start() for head in heads), len(text)]

    def find(self, word: str) -> str | None:
        if word in self.changes:
            return self.changes[word]
        text, page = self.text, bisect_right(self._first_words, word)
        key = f"\n{word}{self._separator}" if page else word + self._separator
        start = text.find(key, self._starts[page], self._starts[page + 1] if page else len(key))
        return None if start < 0 else text[start + len(key) : text.index("\n", start + 1)]

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and self.find(word) is not None

    def __getitem__(self, word: str) -> str:
        if (rest := self.find(word)) is None:
            raise KeyError(word)
        return rest

    def __iter__(self) -> Iterator[str]:
        words = self._head.findall(f"\n{self.text}")
        return (word for word in words if self.changes.get(word, "") is not None)

    def __len__(self) -> int:
        return sum(1 for _ in self)
