#!/usr/bin/env python3
"""Draws the README's chart from the tables in docs/performance.md.

    bench/chart.py > docs/images/speed.svg
"""

import math
from html import escape
from pathlib import Path

PAGE = Path(__file__).resolve().parent.parent / "docs/performance.md"

# Each bar's label and peer, and the start of its row in the page. The rows in which we do worst are among them.
BARS = (
    ("Large torus, two threads", "lifelib", "14336x11264 torus"),
    ("Small torus", "lifelib", "896x1408 torus"),
    ("HighLife on a torus", "lifelib", "3584x3584 torus under B36/S23"),
    ("Large soup on the plane, two threads", "lifelib", "4096x4096 soup to 2,000, two threads"),
    ("Lidka, a small methuselah", "lifelib", "Lidka to 30,000"),
    ("Best of six orderly patterns", "Golly", "unlimited-novelty"),
    ("Worst of six orderly patterns", "Golly", "gotts-dots"),
    ("Larger than Life", "Golly", "Bosco's rule"),
    ("Soup search", "apgsearch", "40,000 `C1` soups"),
    ("Soup in a browser", "LifeViewer", "A 1024x1024 soup to 1,000 on the plane"),
)

WIDTH = 720
LABELS_END = 250
PEERS_START = 262
BARS_START = 345
PIXELS_PER_DECADE = 200
TOP = 62
ROW_HEIGHT = 26
BAR_HEIGHT = 16
TICKS = (1, 2, 5, 10, 20, 50)


def ratio_in_row(page: str, start: str) -> str:
    """The figure in the second column of the only row that starts with this text."""
    [row] = [line for line in page.splitlines() if line.startswith(f"| {start}")]
    return row.split("|")[2].strip(" *")


def x_of(ratio: float) -> float:
    return BARS_START + PIXELS_PER_DECADE * math.log10(ratio)


def text(x: float, y: float, words: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {attributes}>{escape(words)}</text>'


def chart(page: str) -> list[str]:
    bottom = TOP + len(BARS) * ROW_HEIGHT
    height = bottom + 32
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}"',
        ' font-family="sans-serif" font-size="12" fill="#222">',
        f'<rect width="{WIDTH}" height="{height}" fill="white"/>',
        text(16, 26, "How many times as fast Lifewarp is, on a logarithmic scale", 'font-size="16" font-weight="bold"'),
        text(LABELS_END, TOP - 8, "Job", 'text-anchor="end" font-weight="bold"'),
        text(PEERS_START, TOP - 8, "Against", 'font-weight="bold"'),
    ]
    for tick in TICKS:
        x = x_of(tick)
        lines.append(f'<path d="M{x:.0f} {TOP}V{bottom}" stroke="{"#222" if tick == 1 else "#ddd"}"/>')
        lines.append(text(x, bottom + 16, "as fast" if tick == 1 else f"{tick}x", 'text-anchor="middle" fill="#666"'))

    for index, (label, peer, row_start) in enumerate(BARS):
        ratio = ratio_in_row(page, row_start)
        top = TOP + index * ROW_HEIGHT + (ROW_HEIGHT - BAR_HEIGHT) // 2
        baseline = top + BAR_HEIGHT - 4
        left, right = sorted((x_of(1), x_of(float(ratio))))
        # A tie still gets a bar, so that it does not look like a missing figure.
        right = max(right, left + 3)
        lines += [
            text(LABELS_END, baseline, label, 'text-anchor="end"'),
            text(PEERS_START, baseline, peer, 'fill="#666"'),
            f'<rect x="{left:.0f}" y="{top}" width="{right - left:.0f}" height="{BAR_HEIGHT}" fill="#2a6fb0"/>',
            text(right + 6, baseline, ratio, 'font-weight="bold"'),
        ]
    return [*lines, "</svg>"]


if __name__ == "__main__":
    print("\n".join(chart(PAGE.read_text(encoding="utf-8"))))
