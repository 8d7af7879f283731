"""The report: one HTML page that works offline."""

from lcwh.report.writing import check_report_path, write_report

__all__ = ["check_report_path", "write_report"]
