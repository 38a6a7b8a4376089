"""The atlas as Markdown tables and as a heat map."""

from .table import RULES, Atlas, Row, values_in

INTRODUCTION = """# Atlas: first turns and house rules

Values for the first player, from [atlas.csv](atlas.csv). The best is bold, and "(once)" marks a
value that no [check](README.md#how-a-value-is-checked) has confirmed.
"""
CONFIRMING = {
    "certificate",
    "value-certificate",
    "verified",
    "second-solve",
    "second-method",
    "published-value",
}
FIRST_TURN_SEEDS = (3, 4, 5, 6)
FIRST_TURN_RULES = ("empty-capture", "standard")
SEEDS_SHOWN = 10
CELL_WIDTH, CELL_HEIGHT = 29, 22


def signed(value: int) -> str:
    return f"{value:+d}" if value else "0"


def once(row: Row) -> str:
    return "" if row.passed(*CONFIRMING) else " (once)"


def marked(values: dict[str, int]) -> dict[str, str]:
    best = max(values.values())
    return {name: f"**{signed(n)}**" if n == best else signed(n) for name, n in values.items()}


def section(title: str, headings: str, lines: list[list[str]]) -> list[str]:
    if not lines:
        return []
    rule = "|:--" * len(lines[0]) + "|"
    return [f"## {title}\n", f"| {headings} |", rule, *(f"| {' | '.join(x)} |" for x in lines), ""]


def first_turns(atlas: Atlas) -> list[str]:
    lines = []
    for row in atlas.sorted():
        if row.pits == 6 and row.seeds in FIRST_TURN_SEEDS and row.rules in FIRST_TURN_RULES:
            if row.turn_values and row.value is not None:
                turns = marked(values_in(row.turn_values)).items()
                listed = ", ".join(f"{turn}: {value}" for turn, value in turns)
                lines.append([f"6x{row.seeds} `{row.rules}`{once(row)}", listed, signed(row.value)])
    return section("Every first turn on six pits", "start | turns | with the pie rule", lines)


def usual_board(atlas: Atlas) -> list[str]:
    """6x4 under every rule set that has been solved."""
    lines = []
    for row in atlas.sorted():
        if row.key[1:] == (False, 6, 4) and row.value is not None:
            moves = " ".join(marked(values_in(row.move_values)).values()) if row.move_values else ""
            best = f"pit {row.best_move}: **{signed(row.value)}**"
            lines.append([f"`{row.rules}`{once(row)}", moves or best])
    return section("House rules on 6x4", "rules | pits 1 to 6", lines)


def markdown(atlas: Atlas) -> str:
    return "\n".join([INTRODUCTION, *first_turns(atlas), *usual_board(atlas)])


def shade(row: Row) -> str:
    """Blue for a win and orange for a loss, deeper with the margin's share of the seeds."""
    margin = row.winning_bound or row.value
    if margin is None:
        return "#ffffff"
    depth = min(1.0, abs(margin) / (2 * row.pits * row.seeds)) ** 0.5
    full = (60, 140, 220) if margin > 0 else (235, 125, 40)
    return "#" + "".join(f"{round(235 + (end - 235) * depth):02x}" for end in full)


def label(row: Row) -> str:
    unconfirmed = "*" * bool(once(row))
    if bound := row.winning_bound:
        return ("win" if bound > 0 else "loss") + unconfirmed
    return "?" if row.value is None else signed(row.value) + unconfirmed


def text(x: float, y: float, words: object, style: str = "") -> str:
    return f'<text x="{x:g}" y="{y:g}"{style}>{words}</text>'


def panel(atlas: Atlas, rules: str, left: int, top: int) -> list[str]:
    def centre(pits: int, seeds: int) -> tuple[float, float]:
        return left + (pits + 0.5) * CELL_WIDTH, top + (seeds + 1.7) * CELL_HEIGHT

    parts = [text(left + 6 * CELL_WIDTH, top + 16, rules, ' font-size="15" font-weight="bold"')]
    parts += [text(*centre(pits, 0), pits, ' fill="#555"') for pits in range(1, 11)]
    parts += [text(*centre(0, n), n, ' fill="#555"') for n in range(1, SEEDS_SHOWN + 1)]
    for row in atlas.sorted():
        if row.rules != rules or row.pie or row.seeds > SEEDS_SHOWN:
            continue
        x, y = centre(row.pits, row.seeds)
        parts.append(
            f'<rect x="{x - CELL_WIDTH / 2:g}" y="{y - 0.7 * CELL_HEIGHT:g}" width="{CELL_WIDTH}"'
            f' height="{CELL_HEIGHT}" fill="{shade(row)}" stroke="#fff"/>'
        )
        style = ' font-weight="bold"' if "published" in row.checks else ""
        parts.append(text(x, y, label(row), style))
    return parts


def heat_map(atlas: Atlas) -> str:
    width, height = 11 * CELL_WIDTH + 10, (SEEDS_SHOWN + 2) * CELL_HEIGHT + 16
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
        "?: the winner is not known. *: not yet confirmed.",
    )
    for line, words in enumerate(legend):
        parts.append(text(2.5 * width, height + 90 + 24 * line, words, ' font-size="13"'))
    return "\n".join([*parts, "</svg>", ""])
