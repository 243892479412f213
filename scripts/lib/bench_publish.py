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
HEADLINES = {
    "iterate_2": "a loop over two components",
    "spawn_singly": "spawning one by one",
    "despawn": "despawning in random order",
}


def table(headings: list[str], lines: Iterable[list[str]]) -> str:
    head = f"| {' | '.join(headings)} |\n{'|---' * len(headings)}|"
    return "\n".join([head, *(f"| {' | '.join(line)} |" for line in lines)])


def full_table(rows: list[Row]) -> str:
    headings = [heading for heading in rows[0].cells if heading != "checksum"]
    return table(headings, ([row.cells[key].replace("MISSED", "**missed**") for key in headings] for row in rows))


def headline(results: Results) -> str:
    core, further = results.core, results.further
    text = (
        f"Against the faster of EnTT and flecs in each row, Weft is **{core.mean:.2f} times as fast**: the geometric "
        f"mean of the {core.ratios} timed core rows, whose target is 2. It meets {core.met} of the {core.targets} core "
        f"targets. Over the {further.ratios} further rows that have a peer, the mean is {further.mean:.2f}, and "
        f"{further.met} of {further.targets} targets are met. This is one run of `scripts/bench` on {results.threads} "
        f"hardware threads of {results.processor}, built with `{results.build}`."
    )
    return textwrap.fill(text, 120, break_on_hyphens=False)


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
    """The ratios of the rows that all those runs have, beside the usual run's."""
    others = {heading: recorded(folder, run).ratios() for run, heading in headings.items()}
    columns = {"as above": usual.ratios(), **others}
    rows = [row for row in usual.rows if all(row.key in column for column in columns.values())]
    lines = [[row.cells["scenario"], *(f"{column[row.key].value:.2f}" for column in columns.values())] for row in rows]
    means = [geometric_mean(column[row.key].value for row in rows) for column in columns.values()]
    times = [geometric_mean(column[row.key].weft for row in rows) for column in columns.values()]
    lines.append(["**geometric mean**", *(f"**{mean:.2f}**" for mean in means)])
    lines.append(["Weft's own time, relative", *(f"{time / times[0]:.2f}" for time in times)])
    return table(["ratio", *columns], lines)


def front_page(results: Results) -> str:
    ratios = results.ratios()
    lines = ([text, f"{ratios[name, 10_000].value:.1f} times as fast"] for name, text in HEADLINES.items())
    return table(["10,000 entities", "against the faster of EnTT and flecs"], lines)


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
