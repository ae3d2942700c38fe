#!/usr/bin/python3
"""Draws the benchmarks' results: the ratios to each peer, and the headline's tick by phase.

The picture has no background, and only colours of middling lightness, so that it can be read on a
light page and on a dark one. A panel whose figures were not measured is left out.
"""

import argparse
import json
import re
import sys
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

INK, OURS, MISSED, MARK = "#767e88", "#2f8fd8", "#d9534f", "#c9821a"
PEER = re.compile("_vs_(detour|colyseus|release)")
ROW_INCHES = 0.27
STYLE = {
    "font.size": 9,
    "text.color": INK,
    "axes.edgecolor": INK,
    "axes.labelcolor": INK,
    "xtick.color": INK,
    "ytick.color": INK,
    "axes.titlelocation": "left",
    "axes.titleweight": "bold",
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "legend.frameon": False,
    # The same results give the same file.
    "svg.hashsalt": "drover",
}


def measured(values):
    """Leaves out the nulls that stand for a failed measurement."""
    return {name: value for name, value in values.items() if value is not None}


def find_ratios(results):
    """Rows of name, ratio and bar, for the ratios that have a peer."""
    bars = results.get("bars", {})
    return [
        (name, ratio, bars.get(name))
        for name, ratio in measured(results.get("ratios", {})).items()
        if PEER.search(name) and ratio > 0
    ]


def find_phases(results):
    """Rows of name, milliseconds and floor."""
    benchmarks = results.get("figures", {})
    figures = measured({**benchmarks.get("flock", {}), **benchmarks.get("phases", {})})
    matches = (re.fullmatch(r"phase_(.+)(?<!_floor)_ms", name) for name in figures)
    return [(m[1], figures[m[0]], figures.get(f"phase_{m[1]}_floor_ms")) for m in matches if m]


def draw_rows(axes, rows, start, colours, spell, mark_name):
    """A strip from `start` to each row's value, a stroke at its mark, and the value in figures."""
    names, values, marks = zip(*rows)
    places = range(len(rows))
    axes.barh(places, [value - start for value in values], 0.6, start, color=colours)
    marked = [(mark, place) for place, mark in enumerate(marks) if mark is not None]
    if marked:
        axes.scatter(*zip(*marked), marker="|", s=230, linewidths=2.5, color=MARK, label=mark_name)
        axes.legend(loc="lower right", bbox_to_anchor=(1, 1), borderpad=0, markerscale=0.7)
    for place, (_, value, mark) in enumerate(rows):
        end = max(value, start, mark or start)
        axes.annotate(spell(value), (end, place), (5, 0), textcoords="offset points", va="center")
    axes.set_yticks(places, [name.replace("_", " ") for name in names])
    axes.set_ylim(len(rows) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x", color=INK, alpha=0.25)
    axes.set_axisbelow(True)


def draw_ratios(axes, rows):
    colours = [OURS if ratio >= (bar or 1) else MISSED for _, ratio, bar in rows]
    axes.set_xscale("log")
    draw_rows(axes, rows, 1, colours, lambda ratio: f"{ratio:.3g}\N{MULTIPLICATION SIGN}", "goal")
    shown = [1] + [value for _, *values in rows for value in values if value]
    axes.set_xlim(min(shown) / 1.2, max(shown) * 1.8)
    ticks = [step * 10**power for power in range(-2, 4) for step in (1, 2, 5)]
    ticks = [tick for tick in ticks if min(shown) <= tick <= max(shown) * 1.8]
    axes.set_xticks(ticks, [f"{tick:g}" for tick in ticks])
    axes.minorticks_off()
    axes.axvline(1, color=INK, linewidth=1)
    axes.set(title="Beside the peers", xlabel="times as good as the peer")


def draw_phases(axes, rows):
    draw_rows(axes, rows, 0, OURS, lambda ms: f"{ms:.1f} ms", "floor")
    axes.margins(x=0.13)
    axes.set(title="A tick of 100,000 sheep and 1,000 players", xlabel="milliseconds")


def draw(results, path):
    """Returns whether there was anything to draw."""
    panels = [(draw_ratios, find_ratios(results)), (draw_phases, find_phases(results))]
    panels = [(draw_panel, rows) for draw_panel, rows in panels if rows]
    if not panels:
        return False
    heights = [len(rows) for _, rows in panels]
    figure = Figure((9, ROW_INCHES * sum(heights) + 0.9 * len(panels) + 0.3), layout="constrained")
    figure.get_layout_engine().set(hspace=0.06)
    grid = figure.subplots(len(panels), squeeze=False, height_ratios=heights)
    for (draw_panel, rows), (axes,) in zip(panels, grid):
        draw_panel(axes, rows)
    machine = "{processor}, {cores} cores, {compiler}".format(**results["machine"])
    figure.supxlabel(machine, x=0.99, ha="right", size=8, parse_math=False)
    figure.savefig(path, transparent=True, metadata={"Date": None})
    return True


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("results", help="the JSON that the benchmarks wrote")
    parser.add_argument("picture", help="an .svg or .png file to write")
    arguments = parser.parse_args()
    try:
        with open(arguments.results, encoding="utf-8") as file:
            results = json.load(file)
        with matplotlib.rc_context(STYLE):
            if draw(results, arguments.picture):
                print(f"The plot is in {arguments.picture}.")
            else:
                # One that is left from an earlier run would pass for this run's.
                Path(arguments.picture).unlink(missing_ok=True)
    except (OSError, ValueError) as error:
        sys.exit(f"plot-bench: cannot plot {arguments.results}: {error}")


if __name__ == "__main__":
    main()
