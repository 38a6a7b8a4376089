"""The measurements and pages behind scripts/bench."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


class Failure(Exception):
    """A benchmark failed, a value was wrong, or a file could not be used."""

    status = 1


class BadInput(Failure):
    status = 2
