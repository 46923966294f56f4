"""The results as an SVG bar chart. Bars start at "as fast as the peer" on a log scale, so a loss points left."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from .timing import Result
from .workloads import INTERPRETER, JIT

WIDTH = 820
MARGIN = 20
SUMMARY_X = 125
PLOT_LEFT = 390
PLOT_RIGHT = 735
TOP = 66
ROW = 24
BAR = 14

HEADINGS = {JIT: "Against LuaJIT with its JIT", INTERPRETER: "Against LuaJIT's interpreter (-joff)"}

# The picture has a background of its own, because a page's theme need not be the one that the browser reports.
STYLE = """
text { font: 13px system-ui, "Segoe UI", Helvetica, Arial, sans-serif; fill: #1f2328 }
.title { font-size: 16px } .title, .strong { font-weight: 600 } .quiet { fill: #59636e }
.end { text-anchor: end } .middle { text-anchor: middle }
.page { fill: #ffffff } .grid { stroke: #dde1e6 } .even { stroke: #59636e } .goal { stroke: #1f2328; stroke-width: 2 }
.met { fill: #3b8ae0 } .short { fill: #e5832a } .no-goal { fill: #9aa4af }
@media (prefers-color-scheme: dark) {
  text { fill: #e6edf3 } .quiet { fill: #9ea7b3 }
  .page { fill: #0d1117 } .grid { stroke: #2a313a } .even { stroke: #9ea7b3 } .goal { stroke: #e6edf3 }
  .no-goal { fill: #6b7480 }
}
"""


@dataclass(frozen=True)
class Axis:
    """From 2^low to 2^high."""

    low: int
    high: int

    def x(self, ratio: float) -> float:
        return PLOT_LEFT + (PLOT_RIGHT - PLOT_LEFT) * (math.log2(ratio) - self.low) / (self.high - self.low)


def _text(x: float, y: float, words: str, style: str = "") -> str:
    """Centred on y, as the other shapes are."""
    return f'<text x="{x:.1f}" y="{y + 4.5:.1f}" class="{style}">{escape(words)}</text>'


def _upright(x: float, y: float, height: float, style: str) -> str:
    return f'<path d="M{x:.1f} {y - height / 2:.1f}v{height}" class="{style}"/>'


def _bar(start: float, end: float, y: float, verdict: str) -> str:
    box = f'x="{min(start, end):.1f}" y="{y - BAR / 2:.1f}" width="{abs(end - start):.1f}" height="{BAR}"'
    return f'<rect {box} class="{verdict.replace(" ", "-")}"/>'


def _legend(y: float) -> list[str]:
    shapes = []
    x = PLOT_LEFT
    for verdict, width in (("met", 70), ("short", 80), ("no goal", 95)):
        shapes += [_bar(x, x + BAR, y, verdict), _text(x + BAR + 6, y, verdict, "quiet")]
        x += width
    return [*shapes, _upright(x + 6, y, BAR + 6, "goal"), _text(x + 14, y, "goal", "quiet")]


def _result_row(result: Result, axis: Axis, y: float) -> list[str]:
    workload = result.workload
    shapes = [
        _text(MARGIN, y, workload.name),
        _text(SUMMARY_X, y, workload.summary, "quiet"),
        _bar(axis.x(1), axis.x(result.ratio), y, result.verdict),
        _text(WIDTH - MARGIN, y, result.ratio_text, "strong end"),
    ]
    if workload.goal is not None:
        shapes.append(_upright(axis.x(workload.goal), y, BAR + 6, "goal"))
    return shapes


def draw(results: Sequence[Result]) -> str:
    doublings = [math.log2(result.ratio) for result in results]
    axis = Axis(math.floor(min(-1, *doublings)), math.ceil(max(2, *doublings)))
    shapes = []
    y: float = TOP
    for peer in dict.fromkeys(result.workload.peer for result in results):
        group = [result for result in results if result.workload.peer == peer]
        shapes.append(_text(MARGIN, y, HEADINGS[peer], "strong"))
        for power in range(axis.low, axis.high + 1):
            x = axis.x(2**power)
            shapes.append(_text(x, y, f"{2**power}×" if power >= 0 else f"1/{2**-power}×", "quiet middle"))
            shapes.append(_upright(x, y + ROW * (len(group) + 1) / 2, ROW * len(group), "grid" if power else "even"))
        for result in group:
            y += ROW
            shapes += _result_row(result, axis, y)
        y += 1.6 * ROW
    title = "Etho's speed as a multiple of LuaJIT's (further right is faster)"
    height = round(y + ROW)
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" width="{WIDTH}" role="img">',
            f"<title>{escape(title)}</title>",
            f"<style>{STYLE}</style>",
            f'<rect width="{WIDTH}" height="{height}" rx="8" class="page"/>',
            _text(MARGIN, 28, title, "title"),
            *shapes,
            *_legend(y - 4),
            "</svg>\n",
        ]
    )
