"""The dashboard: one HTML file with no script and nothing to fetch."""

from collections.abc import Callable
from html import escape

from .charts import Bar, bar_charts, peer_bars, scaling_bars, suite_bars, trend
from .record import Run
from .tables import with_noise

MOST_RUNS = 100
GROUPS = {
    "suite": "The whole suite",
    "time": "Time",
    "nodes": "Nodes",
    "memory": "Peak memory",
    "library": "Google Benchmark cases",
}
HEAD = """<!doctype html>
<html lang="en"><meta charset="utf-8"><title>kalah benchmarks</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; font: 15px/1.4 sans-serif }
body { max-width: 1200px; margin: auto; padding: 1em; overflow-wrap: anywhere }
section { overflow-x: auto }
section svg { width: 760px }
summary { font-weight: bold; margin: 1em 0; cursor: pointer }
details div { display: grid; grid-template-columns: repeat(auto-fill, minmax(260px, 1fr)) }
figure { margin: .5em }
figcaption { font-size: 13px }
</style>
<h1>kalah benchmarks</h1>
"""


def provenance(run: Run) -> str:
    return escape(f"{run.commit} ({run.subject}), {run.date}, on {run.machine}")


def latest(heading: str, runs: list[Run], bars: Callable[[Run], dict[str, list[Bar]]]) -> str:
    """The charts of the last run that measured this."""
    for run in reversed(runs):
        if charts := bars(run):
            source = "" if run is runs[-1] else f"<p>From {provenance(run)}.</p>"
            return f"<h2>{heading}</h2>{source}<section>{bar_charts(charts)}</section>\n"
    return ""


def trends(runs: list[Run]) -> str:
    html = "<h2>By commit</h2>\n"
    if len({run.machine for run in runs}) > 1:
        html += "<p>These runs come from more than one machine; each point names its own.</p>\n"
    names = dict.fromkeys(name for run in reversed(runs) for name in run.series)
    for group, heading in GROUPS.items():
        figures = ""
        for name in (name for name in names if name.startswith(group + "/")):
            measured = [run for run in runs if name in run.series]
            figures += (
                f"<figure><figcaption>{escape(name.partition('/')[2])}: "
                f"<b>{escape(with_noise(measured[-1].series[name]))}</b></figcaption>"
                f"{trend(name, measured)}</figure>"
            )
        if figures:
            opened = " open" if group in ("suite", "time") else ""
            html += f"<details{opened}><summary>{heading}</summary><div>{figures}</div></details>\n"
    return html


def page(runs: list[Run]) -> str:
    return (
        f"{HEAD}<p>Latest run: {provenance(runs[-1])}.<br>"
        "Less is better. Figures are medians. Whiskers span the samples; ± is half of that.</p>\n"
        + latest("Beside other solvers", runs, peer_bars)
        + latest("Thread scaling", runs, scaling_bars)
        + latest("Solves", runs, suite_bars)
        + trends(runs[-MOST_RUNS:])
        + "</html>\n"
    )


def plot(run: Run) -> str:
    return bar_charts(peer_bars(run) | scaling_bars(run) | suite_bars(run), paper=True)
