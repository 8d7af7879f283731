"""One source's chapter. Its parts follow the shape of the data, and one whose analysis has no results is left out."""

from dataclasses import dataclass

from lcwh.diagnosis import summaries
from lcwh.diagnosis.questions import Questions
from lcwh.diagnosis.shape import Shape, shape_of, wins
from lcwh.feedback import counted
from lcwh.report.families import families
from lcwh.report.imbalance import imbalance
from lcwh.report.prevalence import prevalence, trends
from lcwh.report.section import Reader, Section
from lcwh.report.verdicts import Verdicts, verdicts
from lcwh.warehouse.store import Store

_NOTHING = "There is nothing to summarise: the curves are too short, or have not been analysed."


@dataclass(frozen=True)
class Chapter:
    shape: Shape
    verdicts: Verdicts | None
    sections: list[Section]
    winners: list[str]

    @property
    def findings(self) -> list[str]:
        said = self.verdicts.findings if self.verdicts else []
        of_sections = [sentence for section in self.sections for sentence in section.findings]
        return [*said, *of_sections, *self.winners] or [_NOTHING]

    @property
    def scope(self) -> str:
        shape = self.shape
        return (
            f"{counted(shape.n_primary, 'curve')} of {shape.metric} on the {shape.split} split, where"
            f" {'higher' if shape.higher_is_better else 'lower'} is better, from {counted(shape.n_learners, 'learner')}"
            f" on {counted(shape.n_datasets, 'dataset')}."
        ) + f" With all metrics and splits, there are {shape.n_curves:,}." * (shape.n_curves > shape.n_primary)


def chapter(store: Store, source: str, questions: Questions, most_rows: int) -> Chapter:
    shape = shape_of(store, source)
    reader = Reader(store, shape, most_rows)
    shares = prevalence(reader) + trends(reader) if shape.has_shares else []
    opening = verdicts(reader, questions) if shape.has_verdicts else None
    winners = summaries.winners(wins(store, source)) if shape.has_shares else []
    return Chapter(shape, opening, shares + imbalance(reader) + families(reader), winners)
