"""Ours against published: a tile for every error, and the best printed errors."""

from collections import Counter
from dataclasses import dataclass
from textwrap import fill

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from matplotlib.patches import Rectangle

from ordlab.report.engine import plots as parts
from ordlab.report.engine.style import MUTED
from ordlab.report.engine.wording import shorten
from ordlab.report.papers import verdict_plots
from ordlab.report.papers.published import Printed
from ordlab.report.papers.verdict_plots import VERDICT_COLOURS
from ordlab.report.papers.verdicts import FAILED, NOT_RUN, tally
from ordlab.report.studies.results import Result

TILE_WIDTH, TILE_HEIGHT = 0.47, 0.29  # inches
NAME_WIDTH = 1.05  # inches, for the names of the data sets
LEAST_WIDTH = 8.6  # inches, for the headline
METHOD_GAP = 0.3  # tiles
HEADER_ROWS = 2.7
TAB_WIDTH = 0.26  # of a tile


@dataclass(frozen=True)
class Tile:
    """One of our errors over the published one. `tab` is a variant's letter and its verdict."""

    dataset: str
    method: str
    metric: str
    ratio: float
    verdict: str
    tab: tuple[str, str] | None = None


@dataclass(frozen=True)
class VersusBest:
    """Our MAE on a data set against the best published one, which is `best_method`'s."""

    name: str
    ours: Result
    best: Printed
    best_method: str
    verdict: str
    margin: float


def agreement_size(panels: dict[str, list[Tile]]) -> tuple[float, float]:
    width = sum(NAME_WIDTH + TILE_WIDTH * _span(tiles) for tiles in panels.values())
    rows = max(len({tile.dataset for tile in tiles}) for tiles in panels.values())
    return max(width, LEAST_WIDTH), 1.7 + TILE_HEIGHT * (rows + HEADER_ROWS)


def draw_agreement(
    canvas: Canvas,
    title: str,
    panels: dict[str, list[Tile]],
    rows: dict[str, list[str]],
    variants: dict[str, str],
) -> None:
    """`rows` are each panel's data sets in order, and `variants` the names behind the letters."""
    parts.headline(canvas, title)
    spans = [_span(tiles) for tiles in panels.values()]
    room = (canvas.get_figwidth() - NAME_WIDTH * len(spans)) / TILE_WIDTH
    spans = [span + max(room - sum(spans), 0) / len(spans) for span in spans]
    grid = parts.panels(canvas, len(panels), width_ratios=spans)
    depth = max(map(len, rows.values()))
    for axes, span, (name, tiles) in zip(grid, spans, panels.items(), strict=True):
        _draw_panel(axes, tiles, rows[name])
        axes.set(xlim=(0, span), ylim=(depth, -HEADER_ROWS))
        axes.set_title(name, fontweight="bold", pad=17)
        counts = tally(tile.verdict for tile in tiles).replace(" and ", ", ")
        axes.annotate(
            counts, (0, 1), (0, 5), "axes fraction", "offset points", size=8, in_layout=False
        )
    verdicts = {tile.verdict for tiles in panels.values() for tile in tiles}
    verdicts |= {tile.tab[1] for tiles in panels.values() for tile in tiles if tile.tab}
    keys = verdict_plots.verdict_keys(verdicts)
    keys += [parts.key(f"{letter}: {name}", marker="") for letter, name in variants.items()]
    reading = "Each tile: our error under the stated protocol / the published error"
    reading += ". Its tab: the verdict under a variant" * bool(variants)
    parts.legend(canvas, keys, 7 if len(keys) <= 7 else -(-len(keys) // 2), reading)


def _columns(tiles: list[Tile]) -> dict[tuple[str, str], float]:
    """The left edge of each method's metrics."""
    methods = list(dict.fromkeys(tile.method for tile in tiles))
    pairs = dict.fromkeys((tile.method, tile.metric) for tile in tiles)
    ordered = sorted(pairs, key=lambda pair: methods.index(pair[0]))
    return {pair: i + METHOD_GAP * methods.index(pair[0]) for i, pair in enumerate(ordered)}


def _span(tiles: list[Tile]) -> float:
    return max(_columns(tiles).values()) + 1


def _draw_panel(axes: Axes, tiles: list[Tile], datasets: list[str]) -> None:
    columns = _columns(tiles)
    for (_, metric), x in columns.items():
        axes.text(x + 0.5, -0.12, metric, ha="center", va="bottom", size=7.5, color=MUTED)
    for method, width in Counter(method for method, _ in columns).items():
        left = min(x for (name, _), x in columns.items() if name == method)
        axes.plot([left + 0.04, left + width - 0.04], [-1.3] * 2, color=MUTED, linewidth=0.7)
        name = fill(shorten(method), max(6 * width, 10), break_long_words=False)
        axes.text(left + width / 2, -1.42, name, ha="center", va="bottom", size=8.5)
    for tile in tiles:
        _draw_tile(axes, columns[tile.method, tile.metric], datasets.index(tile.dataset), tile)
    axes.set_yticks(np.arange(len(datasets)) + 0.5, [shorten(name) for name in datasets])
    axes.set_xticks([])
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


def _draw_tile(axes: Axes, x: float, y: float, tile: Tile) -> None:
    face, ink = VERDICT_COLOURS[tile.verdict]
    text = {FAILED: "failed", NOT_RUN: "n/a"}.get(tile.verdict, f"{tile.ratio:.2f}")
    room = 1 - TAB_WIDTH if tile.tab else 1
    axes.add_patch(Rectangle((x, y), 1, 1, facecolor=face, edgecolor="white"))
    axes.text(x + room / 2, y + 0.54, text, color=ink, ha="center", va="center", size=8)
    if tile.tab:
        letter, verdict = tile.tab
        face, ink = VERDICT_COLOURS[verdict]
        left, width = x + room - 0.02, TAB_WIDTH - 0.05
        axes.add_patch(Rectangle((left, y + 0.2), width, 0.6, facecolor=face))
        axes.text(left + width / 2, y + 0.52, letter, color=ink, ha="center", va="center", size=7.5)


def draw_against_best(canvas: Canvas, title: str, pairs: list[VersusBest]) -> None:
    parts.headline(canvas, title)
    axes = canvas.subplots()
    parts.name_rows(axes, [each.name for each in pairs])
    ratios = [each.ours.mean / each.best.mean for each in pairs]
    limits = parts.ratio_axis(axes, ratios, "our MAE / best printed MAE")
    for row, (each, ratio) in enumerate(zip(pairs, ratios, strict=True)):
        verdict_plots.margin_band(axes, row, each.margin / each.best.mean)
        verdict_plots.verdict_dot(axes, np.clip(ratio, *limits), row, each.verdict)
        ours = "failed" if np.isnan(each.ours.mean) else f"{each.ours.mean:.3f}"
        parts.row_note(axes, row, f"{ours} against {each.best.mean:.3f} ({each.best_method})")
    keys = verdict_plots.verdict_keys(
        {each.verdict for each in pairs}, "o", {"reproduced": "level"}
    )
    parts.legend(canvas, [*keys, verdict_plots.margin_key()])
