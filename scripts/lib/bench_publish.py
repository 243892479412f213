"""Turns the runs that `scripts/bench --record` left in a folder into the docs' tables and charts.

Each table replaces what lies between `<!-- bench:NAME -->` and `<!-- /bench -->` in its page.
"""

import re
import sys
import textwrap
from collections.abc import Iterable
from pathlib import Path
from statistics import geometric_mean

from bench_chart import draw
from bench_results import Results, Row, Score, load
from checkout import ROOT

CHART = "images/benchmark-{}.svg"
BUILDS = {"O2": "`-O2`", "native": "`-march=native`", "clang": "clang", "O0": "`-O0`"}
HUGE_PAGES = {"huge-pages": "huge pages for all"}
GROUPS = {"workloads": "Workloads", "core": "Core rows", "further": "Further rows"}
README_SIZES = (10_000, 1_000_000)


def table(headings: list[str], lines: Iterable[list[str]]) -> str:
    head = f"| {' | '.join(headings)} |\n{'|---' * len(headings)}|"
    return "\n".join([head, *(f"| {' | '.join(line)} |" for line in lines)])


def full_table(rows: list[Row]) -> str:
    headings = [heading for heading in rows[0].cells if heading != "checksum"]
    return table(headings, ([row.cells[key].replace("MISSED", "**missed**") for key in headings] for row in rows))


def paragraph(text: str) -> str:
    return textwrap.fill(text, 120, break_on_hyphens=False)


def standing(results: Results) -> str:
    def lost(group: str) -> int:
        return sum(row.ratio.value < 1 for row in results.rows if row.group == group and row.counts and row.ratio)

    workloads, core = results.workloads, results.core
    return (
        f"With its default storage, Weft is **{workloads.mean:.2f} times as fast** as the faster of EnTT and flecs on "
        f"workloads that this project did not choose. That is the geometric mean of {workloads.ratios} rows that both "
        f"of them ran, and Weft loses {lost('workloads')} of those. On the {core.ratios} core rows of its own "
        f"benchmark the mean is **{core.mean:.2f}**, and it loses {lost('core')}."
    )


def against_targets(name: str, score: Score, target: float) -> str:
    verdict = "meet" if score.mean >= target else "miss"
    return f"The {name} {verdict} the mean's target of {target:g}, and meet {score.met} of {score.targets} row targets."


def headline(results: Results) -> str:
    further = results.further
    scores = (
        f"{against_targets('workloads', results.workloads, 1.5)} {against_targets('core rows', results.core, 2)} "
        f"Over the {further.ratios} further rows that count by the same rule, the mean is {further.mean:.2f}, and "
        f"{further.met} of {further.targets} further targets are met."
    )
    source = (
        f"The figures are from one run of `scripts/bench` on {results.date}, on {results.threads} hardware threads "
        f"of {results.processor}, built with `{results.build}`."
    )
    return "\n\n".join(paragraph(text) for text in (standing(results), scores, source))


def picture(group: str) -> str:
    return f"![{GROUPS[group]}: the ratio of each, with the missed targets marked]({CHART.format(group)})"


def losses(results: Results) -> str:
    """Names the rows and leaves their figures to the tables."""
    sizes: dict[tuple[str, str], list[str]] = {}
    for row in results.rows:
        if row.ratio and row.ratio.value < 1:
            sizes.setdefault((row.cells["scenario"], row.ratio.peer), []).append(row.cells["entities"])
    lines = [[scenario, " and ".join(counts), peer] for (scenario, peer), counts in sizes.items()]
    return table(["scenario", "entities", "is behind"], lines) if lines else "No peer was ahead in this run."


def comparison(usual: Results, folder: Path, headings: dict[str, str]) -> str:
    """The ratios of the rows that all those runs have, beside the usual run's."""
    others = {heading: recorded(folder, run) for run, heading in headings.items()}
    columns = [run.ratios() for run in (usual, *others.values())]
    rows = [row for row in usual.rows if all(row.key in column for column in columns)]
    lines = [
        [row.cells["scenario"], row.cells["in mean"], *(f"{column[row.key].value:.2f}" for column in columns)]
        for row in rows
    ]
    counted = [row for row in rows if row.counts]
    means = [geometric_mean(column[row.key].value for row in counted) for column in columns]
    lines.append([f"**geometric mean of these {len(counted)}**", "", *(f"**{mean:.2f}**" for mean in means)])
    times = [geometric_mean(column[row.key].weft for row in rows) for column in columns]
    lines.append(["Weft's own time, relative", "", *(f"{time / times[0]:.2f}" for time in times)])
    return table(["ratio", "in mean", "as above", *others], lines)


def front_page(results: Results) -> str:
    """Every row of the headline's mean, so that nobody picks the ones to show."""
    cells: dict[str, list[str]] = {}
    for row in results.rows:
        if row.workload and row.ratio:
            behind = f" (behind {row.ratio.peer.split()[0]})" * (row.ratio.value < 1)
            cells.setdefault(row.cells["scenario"], []).append(f"{row.ratio.value:.2f}{behind}")
    # A row of one size has that size in its title.
    lines = ([title, *ratios, ""][: 1 + len(README_SIZES)] for title, ratios in cells.items())
    headings = ["the faster peer's time ÷ Weft's", *(f"{size:,} entities" for size in README_SIZES)]
    return f"{paragraph(standing(results))}\n\n{table(headings, lines)}"


def record_of(folder: Path, name: str) -> Path:
    path = folder / name
    if not path.exists():
        option = "" if path.stem == "main" else f" --build={path.stem}" if path.stem in BUILDS else f" --{path.stem}"
        raise SystemExit(f"{path} is missing. Run: scripts/bench{option} --record")
    return path


def recorded(folder: Path, run: str) -> Results:
    results = load(record_of(folder, f"{run}.json"))
    if absent := [peer for peer in ("EnTT", "flecs") if peer not in results.peers]:
        raise SystemExit(f"The run '{run}' lacks {' and '.join(absent)}, so its ratios are not against the best peer.")
    return results


def filled(page: Path, sections: dict[str, str]) -> str:
    text = page.read_text(encoding="utf-8")
    for name, content in sections.items():
        found = re.search(f"<!-- bench:{name} -->(.*?)<!-- /bench -->", text, re.S)
        if not found:
            raise SystemExit(f"{page} lacks the markers <!-- bench:{name} --> and <!-- /bench -->.")
        text = f"{text[: found.start(1)]}\n\n{content}\n\n{text[found.end(1) :]}"
    return text


def publish(folder: Path) -> None:
    results = recorded(folder, "main")
    groups = {group: [row for row in results.rows if row.group == group] for group in GROUPS}
    builds = {run: name for run, name in BUILDS.items() if run == "O0" or (folder / f"{run}.json").exists()}
    sections = {
        "headline": headline(results),
        **{group: f"{picture(group)}\n\n{full_table(rows)}" for group, rows in groups.items()},
        "losses": losses(results),
        "builds": comparison(results, folder, builds),
        "huge-pages": comparison(results, folder, HUGE_PAGES),
        "saves": record_of(folder, "saves.md").read_text(encoding="utf-8").strip(),
    }
    pages = {ROOT / "docs/performance.md": sections, ROOT / "README.md": {"readme": front_page(results)}}
    texts = {page: filled(page, parts) for page, parts in pages.items()}
    for group, rows in groups.items():
        draw(rows, GROUPS[group], ROOT / "docs" / CHART.format(group))
    for page, text in texts.items():
        page.write_text(text, encoding="utf-8")
    print("Wrote docs/performance.md, its charts, and the README's figures.")


if __name__ == "__main__":
    publish(Path(sys.argv[1]))
