"""Draws the benchmark's ratios as bars that start at 1."""

from pathlib import Path
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from bench_results import Ratio, Row

CAPTION = "best peer ÷ Weft: right of 1, Weft is ahead\nThin lines span the repeats. Pale bars are not in the mean"
INK = "#1f2328"
FAINT = "#d8dee4"
MET = {"facecolor": "#2b7bba", "label": "target met"}
MISSED = {"facecolor": "#e8710a", "edgecolor": "white", "hatch": "////", "label": "target missed"}
UNAIMED = {"facecolor": "#9aa4af", "label": "no target"}
# The chart has a background of its own, so it reads the same on a dark page. The salt keeps its ids stable.
STYLE: Any = {
    "font.size": 9,
    "text.color": INK,
    "figure.facecolor": "white",
    "hatch.linewidth": 0.6,
    "svg.hashsalt": "weft",
}


def look_of(row: Row) -> dict[str, Any]:
    return MISSED if row.missed else MET if row.cells["target"] else UNAIMED


def placed(rows: list[Row]) -> list[tuple[float, str, Row, Ratio]]:
    """Each bar with its distance from the top and its label. A scenario's sizes stand together."""
    bars: list[tuple[float, str, Row, Ratio]] = []
    place, previous = 0.0, ""
    for row in rows:
        if row.ratio:
            is_first = row.name != previous
            place += 1.45 if is_first else 1
            bars.append((place, row.cells["scenario"] if is_first else "", row, row.ratio))
            previous = row.name
    return bars


def draw(rows: list[Row], title: str, path: Path) -> None:
    bars = placed(rows)
    height = 0.17 * bars[-1][0] + 1.4
    left = min(0.5, *(ratio.span[0] for *_, ratio in bars)) / 1.15
    right = max(2.0, *(ratio.span[1] for *_, ratio in bars))
    right *= (right / left) ** 0.16  # Room for the figures.
    with rc_context(STYLE):
        figure = Figure(figsize=(9, height))
        axes = figure.add_axes((0.41, 0.7 / height, 0.57, 1 - 1.3 / height), xscale="log", frame_on=False)
        margin = axes.get_yaxis_transform()
        for place, label, row, ratio in bars:
            opacity = 1 if row.counts else 0.35
            axes.barh(place, ratio.value - 1, left=1, height=0.8, linewidth=0, alpha=opacity, **look_of(row))
            axes.plot(ratio.span, [place, place], color=INK, linewidth=0.7)
            text = row.cells["ratio"] + " missed" * row.missed
            style: dict[str, Any] = {"size": 8, "va": "center", "weight": "bold" if row.missed else "normal"}
            axes.annotate(text, (max(ratio.span[1], 1), place), (4, 0), textcoords="offset points", **style)
            axes.text(-0.7, place, label, transform=margin, va="center")
            axes.text(-0.01, place, row.cells["entities"], transform=margin, va="center", ha="right", size=8)

        ticks = [2.0**power for power in range(-10, 11) if left <= 2.0**power <= right]
        axes.set_xticks(ticks, [f"{tick:g}" if tick >= 1 else f"1/{1 / tick:g}" for tick in ticks])
        axes.set(xlim=(left, right), ylim=(bars[-1][0] + 0.8, bars[0][0] - 0.8), yticks=[], axisbelow=True)
        axes.set_xlabel(CAPTION, color=INK)
        axes.minorticks_off()
        axes.tick_params(length=0, colors=INK)
        axes.grid(axis="x", color=FAINT)
        axes.axvline(1, color=INK, linewidth=1)

        looks: list[dict[str, Any]] = [
            look for look in (MET, MISSED, UNAIMED) if any(look_of(row) is look for _, _, row, _ in bars)
        ]
        figure.legend(handles=[Patch(**look) for look in looks], loc="upper right", ncol=3, frameon=False)
        figure.text(0.011, 1 - 0.25 / height, title, size=11, weight="bold")
        figure.savefig(path, metadata={"Date": None} if path.suffix == ".svg" else None, dpi=110)
