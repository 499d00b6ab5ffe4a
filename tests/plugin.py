"""Hooks for the tests and the notebooks alike. A conftest.py would reach only its own folder."""

import os

import pytest
from nbval.plugin import IPyNbFile

from toycomp.cli.lab import put_scripts_on_path


def pytest_configure():
    put_scripts_on_path()


def pytest_collectstart(collector):
    # A drawing's geometry varies with the fonts. Each view's plain text has its whole content.
    if isinstance(collector, IPyNbFile):
        collector.skip_compare += ("text/html", "image/svg+xml")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return refuse_skip_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return refuse_skip_in_ci((yield))


def refuse_skip_in_ci(report):
    """CI installs every tool, so a skip there means that a test has quietly stopped running."""
    if os.environ.get("CI") == "true" and report.skipped and not hasattr(report, "wasxfail"):
        _file, _line, reason = report.longrepr
        report.outcome = "failed"
        report.longrepr = f"No test may skip in CI. {reason}"
    return report
