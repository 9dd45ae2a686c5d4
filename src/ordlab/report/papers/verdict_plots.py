"""How verdicts and their margins are drawn."""

from collections.abc import Collection, Mapping

from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from ordlab.report.engine.plots import key
from ordlab.report.engine.style import INK, MUTED, STRIPE
from ordlab.report.papers.verdicts import BETTER, FAILED, INCONCLUSIVE, NOT_RUN, REPRODUCED, WORSE

# A fill and the ink on it, as on the page. Blue and orange stay apart for colour-blind readers.
VERDICT_COLOURS = {
    REPRODUCED: ("#b3d4f1", INK),
    BETTER: ("#1763a6", "white"),
    WORSE: ("#f6ad68", INK),
    INCONCLUSIVE: ("#c9ced5", INK),
    FAILED: ("#a63d00", "white"),
    NOT_RUN: (STRIPE, MUTED),
}
MARGIN_COLOUR = "#dde1e6"


def verdict_keys(
    verdicts: Collection[str], marker: str = "s", names: Mapping[str, str] | None = None
) -> list[Line2D]:
    edge = {"markeredgecolor": INK, "markeredgewidth": 0.5 * (marker == "o")}
    return [
        key((names or {}).get(verdict, verdict), face, marker, markersize=8, **edge)
        for verdict, (face, _) in VERDICT_COLOURS.items()
        if verdict in verdicts
    ]


def verdict_dot(axes: Axes, x: float, y: float, verdict: str, size: float = 7.5) -> None:
    face = VERDICT_COLOURS[verdict][0]
    axes.plot(x, y, "o", color=face, markersize=size, mec=INK, mew=0.5, zorder=5)


def margin_key() -> Line2D:
    return key("margin", MARGIN_COLOUR, markersize=9)


def margin_band(axes: Axes, row: float, margin: float) -> None:
    """On an axis of ratios, those within a relative `margin` of 1."""
    low = max(1 - margin, axes.get_xlim()[0])
    band = ([low, 1 + margin], row - 0.34, row + 0.34)
    axes.fill_between(*band, color=MARGIN_COLOUR, linewidth=0, zorder=0.8)
