"""Runs `solve` and reads its answers, which hold only bounds if a budget ran out."""

import argparse
import json
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .table import Key

Answer = dict[str, Any]


def space_of(words: list[str]) -> argparse.Namespace:
    """The options of a command that say where its work is kept."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--on-disk", action="store_true")
    for option in ("--memory", "--checker-memory", "--cache-dir"):
        parser.add_argument(option)
    return parser.parse_known_args(words)[0]


def answers(
    words: list[str], statuses: tuple[int, ...] = (0, 3), folder: Path | None = None
) -> list[Answer]:
    command = [*words, "--format=json"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode not in statuses:
        raise ValueError(f"{' '.join(words)} failed: {done.stderr.strip()}")
    return [json.loads(line) for line in done.stdout.splitlines()]


def solve(command: list[str], *options: str) -> Answer:
    return answers([*command, *options])[0]


def sweep(build: Path, keys: list[Key], options: list[str]) -> Iterator[Answer]:
    """Starts that differ in their seeds. A checkpoint keeps them until the last has been taken."""
    rules, pie, pits, _ = keys[0]
    folder = build / "atlas" / f"{rules}-{pits}-{pie}{''.join(options)}"
    folder.mkdir(parents=True, exist_ok=True)
    words = [str(build / "solve"), f"--rules={rules}", f"--pits={pits}", *["--pie"] * pie, *options]
    words += ["--seeds=" + ",".join(str(key[3]) for key in keys), "--until-unsolved", "--no-cache"]
    # The pie rule refuses a start with too many first turns.
    yield from answers([*words, f"--checkpoint={folder}/sweep"], (0, 2, 3) if pie else (0, 3))
    shutil.rmtree(folder)
