"""Has kalah-check confirm a row of the atlas, and reads what it printed."""

import hashlib
import json
import re
import shlex
import shutil
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from .solver import Answer, answers, space_of
from .table import Atlas, Row, replace, start_position, values_in

VERIFIED = re.compile(r"^verified (\S+) (\S+) (-?\d+) ", re.MULTILINE)
CLAIM = re.compile(r"^  the value(?: of pit (\d+))? is \D+?(-?\d+)(?: to (-?\d+))?$", re.MULTILINE)
PROVED = re.compile(r"verified (\S+) (\S+) (-?\d+) (-?\d+)")
MOST = 255  # No value is larger.
START = 0  # In place of a pit: the position itself.

Reporter = Callable[[str], str]  # What kalah-check printed about a position.


@dataclass(frozen=True)
class Claim:
    """Confirmed bounds for the player to move, on a position or on the move `pit` from it."""

    pit: int
    lower: int
    upper: int
    after: str  # The position after the move, as the next to move sees it.
    again: bool | None  # Whether that is the same player, unless the bounds read alike for both.


def legal_pits(position: str) -> list[int]:
    return [pit for pit, seeds in enumerate(position.split("/")[0].split(","), 1) if seeds != "0"]


def claims_on(rules: str, position: str, report: str) -> Iterator[Claim]:
    """`report` holds the output of one or more runs. Those on another game are passed over."""
    for run in re.split(r"^(?=Replayed )", report, flags=re.MULTILINE):
        boards, bounds = VERIFIED.findall(run), CLAIM.findall(run)
        if boards and boards[0][:2] == (rules, position) and len(boards) == len(bounds):
            for (_, after, least), (pit, low, high) in zip(boards, bounds, strict=True):
                lower, upper = int(low), int(high or low)
                again = None if lower == -upper else int(least) == lower
                yield Claim(int(pit or START), lower, upper, after, again)


def backed_up(rules: str, position: str, report: str) -> tuple[int, int]:
    """The bounds that follow from the claims on a position, and on those that its moves lead to."""
    lower, upper = -MOST, MOST
    ceilings = dict.fromkeys(legal_pits(position), MOST)
    for claim in set(claims_on(rules, position, report)):
        if claim.pit == START:
            lower, upper = max(lower, claim.lower), min(upper, claim.upper)
        elif claim.again is not None:
            least, most = backed_up(rules, claim.after, report)
            lower = max(lower, least if claim.again else -most)
            ceilings[claim.pit] = most if claim.again else -least
    return lower, min(upper, max(ceilings.values(), default=MOST))


def exact_values(claims: list[Claim]) -> dict[int, int]:
    """By pit, where the claims together leave one value. No move is worth more than the start."""
    values = {}
    for pit in {claim.pit for claim in claims}:
        lower = max(claim.lower for claim in claims if claim.pit == pit)
        if lower == min(claim.upper for claim in claims if claim.pit in (pit, START)):
            values[pit] = lower
    return values


def require_values(row: Row, value: int | None, moves: dict[int, int]) -> int:
    """Requires the confirmed values to be the row's. Gives a best move, the row's if it is one."""
    best = sorted(pit for pit in moves if moves[pit] == value)
    wanted = {int(pit): each for pit, each in values_in(row.move_values).items()}
    if value != row.value or not best or not wanted.items() <= moves.items():
        raise ValueError(f"kalah-check does not confirm {row.command}")
    return next((pit for pit in best if pit == row.best_move), best[0])


def enter_verified(atlas: Atlas, report: str) -> None:
    """Marks the starts whose value `report`, the output of kalah-verified, gives exactly."""
    starts = {(row.rules, start_position(row.key)): row for row in atlas.sorted() if not row.pie}
    confirmed = []
    for line in filter(str.strip, report.splitlines()):
        if not (found := PROVED.fullmatch(line.strip())):
            raise ValueError(f"kalah-verified does not print {line!r}")
        row, lower, upper = starts.get((found[1], found[2])), int(found[3]), int(found[4])
        if row and (upper < row.lower or row.upper < lower):
            raise ValueError(f"{line!r} contradicts {row.command}")
        if row and lower == upper == row.value:
            confirmed.append(row)
    if not confirmed:
        raise ValueError("the report gives the value of no start in the atlas")
    for row in confirmed:
        row.add_check("verified")
        atlas.put(row)


def checked_solve(build: Path, rules: str, position: str, options: list[str]) -> tuple[Answer, str]:
    """Writes a certificate. Gives its command, size and hash, and what kalah-check prints of it.

    For a proof in parts, the same call goes on after a kill, with any memory and threads.
    """
    words = [f"--rules={rules}", f"--position={position}", "--no-cache", *options]
    purpose = [word for word in words if not word.startswith(("--memory=", "--threads="))]
    check = ["kalah-check"]
    if size := space_of(options).checker_memory:
        words.append("--checkpoint=saved")
        check += ["--memory", size, "--journal", "notes"]
    build = build.resolve()
    folder = build / "atlas" / hashlib.sha256(shlex.join(purpose).encode()).hexdigest()[:16]
    folder.mkdir(parents=True, exist_ok=True)
    try:
        checked = write_and_check(build, folder, [*words, "--certificate=proof"], [*check, "proof"])
    except ValueError as error:
        if any(folder.iterdir()):
            raise ValueError(f"{error}\nIts work is kept: remove {folder} to start again") from None
        folder.rmdir()
        raise
    shutil.rmtree(folder)
    return checked


def write_and_check(
    build: Path, folder: Path, words: list[str], check: list[str]
) -> tuple[Answer, str]:
    if not (written := folder / "answer").exists():
        (answer,) = answers([str(build / "solve"), *words], (0,), folder)
        replace(written, json.dumps([answer, shlex.join(words)]))
    answer, command = json.loads(written.read_bytes())
    checker = [str(build / check[0]), *check[1:]]
    done = subprocess.run(checker, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        cause = done.stderr.strip() if done.returncode > 0 else "it was killed"
        raise ValueError(f"kalah-check does not confirm solve {command}: {cause}")
    with (folder / "proof").open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
        return answer, (
            f"$ solve {command} && {shlex.join(check)}\n"
            f"The proof has {file.tell()} bytes and the SHA-256 {digest}.\n{done.stdout}"
        )


def first_turns(
    rules: str, position: str, report_on: Reporter, played: tuple[int, ...] = ()
) -> Iterator[tuple[tuple[int, ...], int]]:
    """Each way to end the first turn, and its value. Only the checker says where moves lead."""
    claims = list(claims_on(rules, position, report_on(position)))
    values = exact_values(claims)
    after = {claim.pit: claim.after for claim in claims}
    for pit in legal_pits(position):
        if pit not in values:
            raise ValueError(f"kalah-check does not confirm pit {pit} in {position}")
        # Until the first turn or the game is over, only the opener has stored a seed.
        *pits, store, _ = map(int, re.split("[,/]", after[pit]))
        if store > 0 and any(pits):
            yield from first_turns(rules, after[pit], report_on, (*played, pit))
        else:
            yield (*played, pit), values[pit]


def confirms_value(row: Row, report: str) -> bool:
    """Whether it proves the row's value or winning bound. It must not contradict the row."""
    lower, upper = backed_up(row.rules + "+pie-turn" * row.pie, start_position(row.key), report)
    if lower > row.upper or upper < row.lower:
        raise ValueError(f"kalah-check does not confirm {row.command}, and contradicts it")
    bound = row.winning_bound or 0
    return (
        row.certifiable and (lower >= row.lower or bound < 0) and (upper <= row.upper or bound > 0)
    )


def certified_move(row: Row, report_on: Reporter) -> int | None:
    """Requires kalah-check's reports to confirm the row. Gives the best move that it may name."""
    start = start_position(row.key)
    if row.certificate == "value-certificate":
        if not confirms_value(row, report_on(start)):
            raise ValueError(f"kalah-check does not confirm {row.command}")
        return row.best_move
    if not row.pie:
        moves = exact_values(list(claims_on(row.rules, start, report_on(start))))
        return require_values(row, moves.pop(START, None), moves)
    turns = dict(first_turns(row.rules, start, report_on))
    named = {"-".join(map(str, pits)): kept for pits, kept in turns.items()}
    if named != values_in(row.turn_values):
        raise ValueError(f"kalah-check does not confirm the turns of {row.command}")
    moves = {
        first: max(-abs(kept) for pits, kept in turns.items() if pits[0] == first)
        for first, *_ in turns
    }
    return require_values(row, max(moves.values()), moves)


def enter_certified(row: Row, report_on: Reporter) -> None:
    row.best_move = certified_move(row, report_on)
    row.add_check(row.certificate)
