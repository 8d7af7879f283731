"""Published figures beside ours."""

from dataclasses import dataclass

from lcwh.text import text_table


@dataclass(frozen=True)
class Comparison:
    figure: str
    published: str
    ours: str

    @property
    def agrees(self) -> bool:
        return self.published == self.ours


@dataclass(frozen=True)
class Reproduction:
    title: str
    comparisons: list[Comparison]
    notes: list[str]

    def __str__(self) -> str:
        from textwrap import fill

        table = text_table(
            [
                {
                    "figure": row.figure,
                    "published": row.published,
                    "ours": row.ours,
                    "agrees": "yes" if row.agrees else "no",
                }
                for row in self.comparisons
            ]
        )
        return "\n\n".join([self.title, table, *(fill(note, 100) for note in self.notes)])

    __repr__ = __str__
