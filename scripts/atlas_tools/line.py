"""Certifies a winner with many proofs: one for each reply that leaves a given line of play."""

import re
import shlex
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from .certificates import START, backed_up, checked_solve, claims_on, legal_pits
from .table import Row, replace, start_position


def listed_moves(build: Path, rules: str, position: str) -> str:
    """Has kalah-check say where each move leads, by bounds so wide that they need no proof."""
    lines = ["kalah certificate 2", f"rules {rules}", f"position {position}"]
    lines += ["endgames 0", "solitaire 0", "room 0", "value -255 255"]
    # Lopsided bounds show whose move follows, since the checker turns them round for the other.
    lines += [f"move {pit} -255 254" for pit in legal_pits(position)]
    lines += ["proof", "top", "steps 0 0"]
    command = shlex.join(["printf", r"%s\n", *lines])
    text = "".join(f"{line}\n" for line in lines)
    checker = [str(build / "kalah-check"), "-"]
    done = subprocess.run(checker, input=text, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise ValueError(f"the line cannot go on from {position}: {done.stderr.strip()}")
    return f"$ {command} | kalah-check -\n{done.stdout}"


class Line:
    """`notes` keeps the transcript so far, and a proof that it holds is not made again."""

    def __init__(self, build: Path, row: Row, notes: Path) -> None:
        if row.winning_bound is None:
            raise ValueError(f"--along needs a row with a winner and no value, unlike {row.name}")
        self.build = build
        self.rules = row.rules
        self.start = start_position(row.key)
        self.bound = row.winning_bound
        self.notes = notes
        self.transcript = notes.read_text(encoding="utf-8-sig") if notes.exists() else ""
        if self.transcript:
            print(f"atlas: taking the checks in {notes} on trust", file=sys.stderr)

    def prove(self, moves: str, options: list[str], heading: str) -> str:
        """Gives the whole transcript, with `heading` before each new proof."""
        if not re.fullmatch(r"\s*\d+([-\s]+\d+)*\s*", moves):
            raise ValueError(f"a line is written like '3-6 2', not {moves!r}")
        pits = [int(pit) for pit in re.findall(r"\d+", moves)]
        for position, winner_moves in list(self.ends(self.start, self.bound > 0, pits)):
            if self.holds(position, winner_moves):
                continue
            target = abs(self.bound) if winner_moves else 1 - abs(self.bound)
            question = [f"--at-least={target}", *options]
            self.transcript += (
                heading + checked_solve(self.build, self.rules, position, question)[1]
            )
            self.notes.parent.mkdir(parents=True, exist_ok=True)
            replace(self.notes, self.transcript)
            if not self.holds(position, winner_moves):
                raise ValueError(f"the line {moves} does not keep the bound: see {position}")
        return self.transcript

    def holds(self, position: str, winner_moves: bool) -> bool:
        lower, upper = backed_up(self.rules, position, self.transcript)
        return (lower if winner_moves else -upper) >= abs(self.bound)

    def ends(
        self, position: str, winner_moves: bool, pits: list[int]
    ) -> Iterator[tuple[str, bool]]:
        """The winner keeps to `pits`. The other player may leave them, and replies to the last."""
        if winner_moves and not pits:
            yield position, True
            return
        listing = listed_moves(self.build, self.rules, position)
        self.transcript += listing * (listing not in self.transcript)
        moves = [move for move in claims_on(self.rules, position, listing) if move.pit != START]
        if pits and pits[0] not in (move.pit for move in moves):
            raise ValueError(f"pit {pits[0]} is no move in {position}")
        if not moves:
            yield position, winner_moves
        for move in moves:
            if pits[:1] == [move.pit]:
                yield from self.ends(move.after, winner_moves == move.again, pits[1:])
            elif not winner_moves:
                yield move.after, not move.again
