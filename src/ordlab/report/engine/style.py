"""How figures look, and how they are saved."""

import warnings
from collections.abc import Iterable
from itertools import cycle
from pathlib import Path
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.figure import Figure as Canvas

from ordlab.core.arrays import Floats
from ordlab.report.engine.items import Figure

INK, MUTED, FAINT, STRIPE = "#1c2530", "#5d6875", "#d5dae0", "#f3f5f7"
UP, DOWN, GREY = "#b35806", "#2166ac", "#9aa4af"

# From the palettes of Okabe and Ito, and of Paul Tol. A nominal learner has a lighter shade of its
# ordinal counterpart's colour. Not every reader can tell so many apart, so methods are also named.
METHOD_COLOURS = {
    "mlvq": "#56b4e9",
    "omlvq": "#0072b2",
    "gmlvq": "#e69f00",
    "ogmlvq": "#d55e00",
    "svorim": "#009e73",
    "uokl": "#cc79a7",
    "uokl-narrow": "#cc79a7",
    "uokl-unscaled": "#cc79a7",
    "msokl": "#332288",
    "svorex": "#44aa99",
    "redsvm": "#882255",
    "kdlor": "#999933",
    "kernelogmlvq": "#661100",
    "softolvq": "#ee3377",
    "gpor": "#0099bb",
    "proportionalodds": "#6699cc",
    "weightedlogitboost": "#ddcc77",
    "ordinalforest": "#117733",
    "ordinalboosting": "#aa4499",
    "cumulativeboosting": "#775500",
    "auto": "#000000",
    "median": "#999999",
}
SPARE_COLOURS = ("#44bb99", "#663333", "#bbcc33", "#222255", "#ffaabb", "#666633")

DOTS_PER_INCH = 150

SETTINGS: dict[Any, Any] = {
    "font.size": 9,
    "text.parse_math": False,  # a user's "$x_1$" is a name, not a formula
    "text.color": INK,
    "axes.edgecolor": MUTED,
    "axes.labelcolor": INK,
    "axes.linewidth": 0.7,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 10,
    "axes.titlelocation": "left",
    "axes.axisbelow": True,
    "grid.color": "#e6e9ed",
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "figure.constrained_layout.h_pad": 0.07,
    "figure.constrained_layout.w_pad": 0.07,
    "legend.frameon": False,
    "pdf.fonttype": 42,
}


def colours(methods: Iterable[str]) -> dict[str, str]:
    """Each method's colour. Those without one of their own take the spare colours in turn."""
    spare = cycle(SPARE_COLOURS)
    return {method: METHOD_COLOURS.get(method) or next(spare) for method in methods}


def grade_colours(n_grades: int) -> Floats:
    """Dark to light, so that the order survives any colour vision and a grey print."""
    return np.asarray(mpl.colormaps["viridis"](np.linspace(0, 0.93, n_grades)))


def save(figure: Figure, folder: Path) -> None:
    """Write the figure as PNG and PDF. The same figure always gives the same bytes."""
    path = folder / figure.path
    path.parent.mkdir(parents=True, exist_ok=True)
    with mpl.rc_context(), warnings.catch_warnings():
        mpl.rcdefaults()  # whatever the user's matplotlibrc says
        mpl.rcParams.update(SETTINGS)
        # A script that the font lacks shows as boxes. The tables carry the same names.
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not")
        canvas = Canvas(figsize=figure.size, dpi=DOTS_PER_INCH, layout="constrained")
        figure.draw(canvas)
        canvas.savefig(f"{path}.png")
        canvas.set_layout_engine("none")  # it is laid out already
        canvas.savefig(f"{path}.pdf", metadata={"CreationDate": None})
