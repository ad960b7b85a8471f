"""An organism as SVG, for notebooks."""

import html
import math

import numpy as np
from numpy.typing import NDArray

# Okabe and Ito's colours, which people with any colour vision can tell apart.
COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442"]
PERIPHERY = {"spt": ("sensor", "#555"), "apt": ("actuator", "#000"), "rpt": ("reward", "#999")}
MOST_CELLS = 5000
MOST_SYNAPSES = 2000
SIDE = 340


def draw_tissue(
    size: tuple[int, int], cells: NDArray[np.void], synapses: NDArray[np.void], title: str
) -> str | None:
    """Nothing for one that is too large to draw. North is up, and odd rows lie half a site to the east."""
    if len(cells) > MOST_CELLS:
        return None
    width, height = size
    pitch = SIDE / (max(width, height) + 1)
    radius = max(0.3 * pitch, 1.0)
    right, bottom = pitch * (width + 1), pitch * (0.866 * (height - 1) + 1.5)
    places = {
        i: (pitch * (x + y % 2 / 2 + 0.75), bottom - pitch * (0.866 * y + 0.75))
        for i, x, y, *_ in cells.tolist()
    }
    kinds = sorted({kind for kind in cells["type"].tolist() if kind[:3] not in PERIPHERY})
    legend = {kind: (kind, COLOURS[index % len(COLOURS)]) for index, kind in enumerate(kinds)}
    legend |= {
        stem: entry for stem, entry in PERIPHERY.items() if np.char.startswith(cells["type"], stem).any()
    }

    parts = [f'<rect width="{right:.0f}" height="{bottom:.0f}" rx="6" fill="#f2f2f2"/>']
    for source, target, _ in synapses.tolist() if len(synapses) <= MOST_SYNAPSES else []:
        (x1, y1), (x2, y2) = places[source], places[target]
        share = 1 - radius / math.dist((x1, y1), (x2, y2))
        line = f"M{x1:.1f} {y1:.1f}l{share * (x2 - x1):.1f} {share * (y2 - y1):.1f}"
        parts.append(f'<path d="{line}" stroke="#777" marker-end="url(#neurula-arrow)"/>')
    for cell, _, _, kind, activation in cells.tolist():
        (x, y), colour = places[cell], legend.get(kind, legend.get(kind[:3], ("", "")))[1]
        tip = f"<title>{cell}: {kind}, activation {activation:.3g}</title>"
        parts.append(f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius:.1f}" fill="{colour}">{tip}</circle>')
    for row, (label, colour) in enumerate(list(legend.values())[:16]):
        parts.append(f'<circle cx="{right + 18:.0f}" cy="{14 + 20 * row}" r="6" fill="{colour}"/>')
        parts.append(f'<text x="{right + 30:.0f}" y="{18 + 20 * row}">{label}</text>')
    base = max(bottom, 20 * min(len(legend), 16)) + 18
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{SIDE + 110}" height="{base + 8:.0f}" '
        'font-family="sans-serif" font-size="13" style="background:white">'
        '<marker id="neurula-arrow" markerWidth="7" markerHeight="6" refX="7" refY="3" orient="auto">'
        f'<path d="M0 0L7 3L0 6z" fill="#777"/></marker>{"".join(parts)}'
        f'<text y="{base:.0f}">{html.escape(title)}</text></svg>'
    )
