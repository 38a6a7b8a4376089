"""Runs `solve` and reads its answer."""

import json
import subprocess
from typing import Any

Answer = dict[str, Any]


class RefusedError(ValueError):
    """`solve` does not take the question."""


def solve(command: list[str], *options: str) -> Answer:
    """The answer holds only bounds if a budget ran out."""
    words = [*command, *options, "--format", "json"]
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    if done.returncode not in (0, 3):
        error = RefusedError if done.returncode == 2 else ValueError
        raise error(f"{' '.join(words)} failed: {done.stderr.strip()}")
    answer: Answer = json.loads(done.stdout)
    return answer
