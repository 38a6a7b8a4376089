"""Runs the built programs as a user would, in a scratch folder with a cache of its own."""

import csv
import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT / "tests" / "data"
BUILD = Path(os.environ.get("KALAH_BUILD", ROOT / "build")).resolve()
KALAH = BUILD / "kalah"
LONG_TESTS = bool(os.environ.get("KALAH_LONG_TESTS"))
TIMEOUT = 3600 if LONG_TESTS else 120


def reference(name: str) -> list[dict[str, str]]:
    """The rows of a tab-separated file under tests/data."""
    lines = (DATA / name).read_text().splitlines()
    return list(csv.DictReader((x for x in lines if not x.startswith("#")), delimiter="\t"))


def quick_examples(*languages: str) -> dict[Path, list[tuple[str, str]]]:
    """The language and text of each page's code blocks that are marked as quick."""
    fence = re.compile(rf"^```({'|'.join(languages)}) quick\n(.*?)^```$", re.M | re.S)
    pages = [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))]
    return {page: blocks for page in pages if (blocks := fence.findall(page.read_text()))}


class ProgramTest(unittest.TestCase):
    """Each test has an empty folder, `self.dir`, in which its programs run."""

    def setUp(self) -> None:
        self.dir = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.env = os.environ | {
            "XDG_CACHE_HOME": str(self.dir / "xdg-cache"),
            "PATH": f"{BUILD}{os.pathsep}{os.environ['PATH']}",
        }

    def start(self, *args: object, **popen: Any) -> "subprocess.Popen[str]":
        """Starts `kalah ARGS` on pipes. It is killed at the end of the test."""
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        options: dict[str, Any] = {"cwd": self.dir, "env": self.env, "text": True} | pipes | popen
        process = self.enterContext(subprocess.Popen([KALAH, *map(str, args)], **options))
        self.addCleanup(process.kill)
        return process

    def kalah(
        self, *args: object, status: int | None = 0, stdin: str = "", **popen: Any
    ) -> "subprocess.CompletedProcess[str]":
        """Runs `kalah ARGS` and checks its exit status, unless `status` is None."""
        process = self.start(*args, **popen)
        out, err = process.communicate(stdin, timeout=TIMEOUT)
        if status is not None:
            self.assertEqual(process.returncode, status, f"{args}\n{out}\n{err}")
        return subprocess.CompletedProcess(process.args, process.returncode, out, err)

    def json_lines(self, *args: object, **options: Any) -> list[Any]:
        """The objects that `kalah ARGS --format json` prints."""
        out = self.kalah(*args, "--format", "json", **options).stdout
        return [json.loads(line) for line in out.splitlines()]

    def json(self, *args: object, **options: Any) -> Any:
        (only,) = self.json_lines(*args, **options)
        return only

    def refused(self, *args: object, cause: str, status: int = 2, **options: Any) -> None:
        """Checks that the command fails, names `cause` and prints no result."""
        done = self.kalah(*args, status=status, **options)
        self.assertIn(cause, done.stderr)
        self.assertEqual(done.stdout, "")
