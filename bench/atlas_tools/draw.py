"""The atlas as Markdown tables and as a heat map."""

from itertools import zip_longest

from .table import RULES, Atlas, Row

INTRODUCTION = """# Atlas of solved starts

The first player's final margin under perfect play, by pits a side and seeds a pit.
`scripts/atlas` writes this page from [atlas.csv](atlas.csv), which also has each start's best move,
its first moves' values, its cost, its checks and the command that reproduces it.

| cell | meaning |
|---|---|
| **+2** | agrees with a published value |
| _+2_ | agrees with a published win, draw or loss; we have not found the margin in print |
| +2 | not found in print; solved twice, with another table size, thread count and ordering |
| +2 (once) | not found in print; the second solve did not finish |
| -2..+6 | unsolved within the `budget` column's seconds: the best bounds that any run has proven |
| empty | not tried |

The published results are by Irving, Donkers and Uiterwijk (2000) for `empty-capture`, and by Mark
Rawlings (2015) and Alexander Kurtz (CMancala) for `standard`. To go further, run `scripts/test`
once and then `scripts/atlas fill --seconds 120`; it keeps what is solved and tries the rest.
`scripts/atlas add` checks and enters a start that took a longer run of your own. Three starts have
their own pages: [6x6](6x6/README.md), [6x5 without captures](6x5-no-capture/README.md) and
[Beach Mancala's 6x4](beach-6x4.md).

A start's outcome costs far less than its value: `--at-least 1` proves in about a minute that the
first player wins 7x5 and 8x4, under both capture rules.

![The values as a heat map](atlas.svg)
"""
FIRST_TURN_SEEDS = (3, 4, 5, 6)
HEAT_MAP_SEEDS = 10
CELL_WIDTH, CELL_HEIGHT = 29, 22


def signed(value: int) -> str:
    return f"{value:+d}" if value else "0"


def cell(row: Row | None) -> str:
    if row is None:
        return ""
    if row.value is None:
        return f"{signed(row.lower)}..{signed(row.upper)}"
    text = signed(row.value)
    if "published-value" in row.checks:
        return f"**{text}**"
    if "published-result" in row.checks:
        return f"_{text}_"
    return text if "second-solve" in row.checks else f"{text} (once)"


def first_turns(atlas: Atlas, rules: str) -> list[str]:
    """The best-move tables of six pits, side by side."""
    columns = []
    for seeds in FIRST_TURN_SEEDS:
        row = atlas.rows.get((rules, True, 6, seeds))
        if row and row.turn_values:
            pairs = [each.split(":") for each in row.turn_values.split()]
            best = max(int(value) for _, value in pairs)
            cells = [
                f"{turn} | {signed(int(value))}{' (best)' * (int(value) == best)}"
                for turn, value in pairs
            ]
            columns.append([f"6x{seeds}: turn | value", ":--|--:", *cells])
    if not columns:
        return []
    rows = ("| " + " | ".join(cells) + " |" for cells in zip_longest(*columns, fillvalue=" | "))
    return [f"## Every first turn on six pits: {rules}\n", *rows, ""]


def markdown(atlas: Atlas) -> str:
    lines = [INTRODUCTION, *first_turns(atlas, "empty-capture"), *first_turns(atlas, "standard")]
    for pie in (False, True):
        for rules in RULES:
            rows = [row for row in atlas.sorted() if (row.rules, row.pie) == (rules, pie)]
            if not rows:
                continue
            pits = sorted({row.pits for row in rows})
            lines.append(f"## {rules}{', with the pie rule' if pie else ''}\n")
            lines.append("| seeds \\ pits | " + " | ".join(map(str, pits)) + " |")
            lines.append("|--:" * (len(pits) + 1) + "|")
            for seeds in sorted({row.seeds for row in rows}):
                cells = (cell(atlas.rows.get((rules, pie, m, seeds))) for m in pits)
                lines.append(f"| {seeds} | " + " | ".join(cells) + " |")
            lines.append("")
    return "\n".join(lines)


def shade(row: Row) -> str:
    """Blue for a win and orange for a loss, deeper with the margin's share of the seeds."""
    if row.value is None:
        return "#ffffff"
    depth = min(1.0, abs(row.value) / (2 * row.pits * row.seeds)) ** 0.5
    full = (60, 140, 220) if row.value > 0 else (235, 125, 40)
    return "#" + "".join(f"{round(235 + (end - 235) * depth):02x}" for end in full)


def text(x: float, y: float, words: object, style: str = "") -> str:
    return f'<text x="{x:g}" y="{y:g}"{style}>{words}</text>'


def panel(atlas: Atlas, rules: str, left: int, top: int) -> list[str]:
    def centre(pits: int, seeds: int) -> tuple[float, float]:
        return left + (pits + 0.5) * CELL_WIDTH, top + (seeds + 1.7) * CELL_HEIGHT

    parts = [text(left + 6 * CELL_WIDTH, top + 16, rules, ' font-size="15" font-weight="bold"')]
    parts += [text(*centre(pits, 0), pits, ' fill="#555"') for pits in range(1, 11)]
    parts += [text(*centre(0, n), n, ' fill="#555"') for n in range(1, HEAT_MAP_SEEDS + 1)]
    for row in atlas.sorted():
        if row.rules != rules or row.pie or row.seeds > HEAT_MAP_SEEDS:
            continue
        x, y = centre(row.pits, row.seeds)
        parts.append(
            f'<rect x="{x - CELL_WIDTH / 2:g}" y="{y - 0.7 * CELL_HEIGHT:g}" width="{CELL_WIDTH}"'
            f' height="{CELL_HEIGHT}" fill="{shade(row)}" stroke="#fff"/>'
        )
        style = ' font-weight="bold"' if "published" in row.checks else ""
        parts.append(text(x, y, "?" if row.value is None else signed(row.value), style))
    return parts


def heat_map(atlas: Atlas) -> str:
    width, height = 11 * CELL_WIDTH + 10, (HEAT_MAP_SEEDS + 2) * CELL_HEIGHT + 16
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {3 * width} {2 * height}"'
        ' font-family="sans-serif" font-size="11" text-anchor="middle">',
        "<title>The first player's margin by rules, pits and seeds</title>",
        '<rect width="100%" height="100%" fill="#fff"/>',
    ]
    for index, rules in enumerate(RULES):
        parts += panel(atlas, rules, index % 3 * width, index // 3 * height + 6)
    legend = (
        "The first player's margin under perfect play",
        "Across: pits a side. Down: seeds a pit.",
        "Blue: a win. Orange: a loss.",
        "Bold: confirms a published result.",
        "?: only bounds are proven.",
    )
    for line, words in enumerate(legend):
        parts.append(text(2.5 * width, height + 90 + 24 * line, words, ' font-size="13"'))
    return "\n".join([*parts, "</svg>", ""])
