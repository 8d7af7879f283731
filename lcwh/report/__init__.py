"""The report: one HTML page that works offline."""

from lcwh.report.writing import write_report

__all__ = ["write_report"]
