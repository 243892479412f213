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
from bench_results import Results, Row, load
from checkout import ROOT

CHART = "images/benchmark-{}.svg"
BUILDS = {"O2": "`-O2`", "native": "`-march=native`", "clang": "clang", "O0": "`-O0`"}
HUGE_PAGES = {"huge-pages": "huge pages for all"}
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
    lost = sum(row.core and row.counts and row.ratio is not None and row.ratio.value < 1 for row in results.rows)
    return (
        f"With its default storage, Weft is **{results.core.mean:.2f} times as fast** as the faster of EnTT and flecs. "
        f"That is the geometric mean of the {results.core.ratios} timed core rows that both of them ran, and Weft "
        f"loses {lost} of those."
    )


def headline(results: Results) -> str:
    core, further = results.core, results.further
    scores = (
        f"{standing(results)} The mean's target of 2 is {'met' if core.mean >= 2 else 'missed'}, and {core.met} of the "
        f"{core.targets} core rows' own targets are met. Over the {further.ratios} further rows that count by the same "
        f"rule, the mean is {further.mean:.2f}, and {further.met} of {further.targets} further targets are met."
    )
    source = (
        f"The figures are from one run of `scripts/bench` with {results.origin}, on {results.threads} hardware threads "
        f"of {results.processor}, built with `{results.build}`. {results.note}"
    )
    return f"{paragraph(scores)}\n\n{paragraph(source)}"


def picture(kind: str) -> str:
    return f"![The ratio of each {kind} row, with the missed targets marked]({CHART.format(kind)})"


def losses(results: Results) -> str:
    """Names the rows and leaves their figures to the tables."""
    sizes: dict[tuple[str, str], list[str]] = {}
    for row in results.rows:
        if row.ratio and row.ratio.value < 1:
            sizes.setdefault((row.cells["scenario"], row.ratio.peer), []).append(row.cells["entities"])
    lines = [[scenario, " and ".join(counts), peer] for (scenario, peer), counts in sizes.items()]
    return table(["scenario", "entities", "is behind"], lines) if lines else "No peer was ahead in this run."


def comparison(usual: Results, folder: Path, headings: dict[str, str]) -> str:
    """The ratios of the rows that all those runs have, beside the usual run's, and where the runs are from."""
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
    times = [[time for row in rows if (time := column[row.key].weft)] for column in columns]
    if all(len(column) == len(rows) for column in times):
        relative = (geometric_mean(column) / geometric_mean(times[0]) for column in times)
        lines.append(["Weft's own time, relative", "", *(f"{each:.2f}" for each in relative)])
    origins = " and ".join(dict.fromkeys(run.origin for run in others.values()))
    notes = " ".join(dict.fromkeys(run.note for run in others.values()))
    source = paragraph(f'Beside "as above" is what was measured with {origins}. {notes}')
    return f"{table(['ratio', 'in mean', 'as above', *others], lines)}\n\n{source}"


def front_page(results: Results) -> str:
    """Every row of the headline's mean, so that nobody picks the ones to show."""
    ratios = results.ratios()
    titles = {row.name: row.cells["scenario"] for row in results.rows if row.core and row.counts}

    def cell(name: str, size: int) -> str:
        ratio = ratios.get((name, size))
        return "" if not ratio else f"{ratio.value:.2f}" + f" (behind {ratio.peer.split()[0]})" * (ratio.value < 1)

    lines = ([title, *(cell(name, size) for size in README_SIZES)] for name, title in titles.items())
    headings = ["the faster peer's time ÷ Weft's", *(f"{size:,} entities" for size in README_SIZES)]
    text = paragraph(f"{standing(results)} The figures are from a run of {results.origin}.")
    return f"{text}\n\n{table(headings, lines)}"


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
    core = [row for row in results.rows if row.core]
    further = [row for row in results.rows if not row.core]
    sections = {
        "headline": f"{headline(results)}\n\n{picture('core')}",
        "core": full_table(core),
        "further": f"{picture('further')}\n\n{full_table(further)}",
        "losses": losses(results),
        "builds": comparison(results, folder, BUILDS),
        "huge-pages": comparison(results, folder, HUGE_PAGES),
        "saves": record_of(folder, "saves.md").read_text(encoding="utf-8").strip(),
    }
    pages = {ROOT / "docs/performance.md": sections, ROOT / "README.md": {"readme": front_page(results)}}
    texts = {page: filled(page, parts) for page, parts in pages.items()}
    for kind, rows in {"core": core, "further": further}.items():
        draw(rows, f"{kind.title()} rows", ROOT / "docs" / CHART.format(kind))
    for page, text in texts.items():
        page.write_text(text, encoding="utf-8")
    print("Wrote docs/performance.md, its two charts, and the README's figures.")


if __name__ == "__main__":
    publish(Path(sys.argv[1]))
