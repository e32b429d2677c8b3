"""A crawl's new documents over its requests, as SVG."""

from crawler.output.report.html import Html, tag
from crawler.store.report_data import Curve

_WIDTH, _HEIGHT = 520, 230
_LEFT, _RIGHT, _TOP, _BOTTOM = 56, 496, 24, 190


def chart(curve: Curve) -> Html:
    requests, documents = curve.points[-1]
    across, up = _ticks(max([requests, *(switch[0] for switch in curve.switches)])), _ticks(documents)

    def x(value: int) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * value / across[-1], 1)

    def y(value: int) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * value / up[-1], 1)

    parts = [tag("text", f"{tick:,}", x=x(tick), y=_BOTTOM + 16, text_anchor="middle") for tick in across]
    for tick in up:
        parts.append(tag("line", x1=_LEFT, x2=_RIGHT, y1=y(tick), y2=y(tick), class_="grid"))
        parts.append(tag("text", f"{tick:,}", x=_LEFT - 6, y=y(tick) + 4, text_anchor="end"))
    parts.append(tag("text", "requests", x=(_LEFT + _RIGHT) / 2, y=_HEIGHT - 6, text_anchor="middle"))
    parts.append(tag("text", "new documents", x=0, y=11))
    parts.append(tag("polyline", points=" ".join(f"{x(across)},{y(up)}" for across, up in curve.points)))
    for number, (at, old, new, *_) in enumerate(curve.switches):
        side, anchor = (-5, "end") if x(at) > _WIDTH / 2 else (5, "start")
        label = tag("text", f"{old} → {new}", x=x(at) + side, y=_BOTTOM - 8 - 14 * number, text_anchor=anchor)
        parts.append(tag("g", tag("line", x1=x(at), x2=x(at), y1=_TOP, y2=_BOTTOM), label, class_="switch"))
    description = f"{documents:,} new documents in {requests:,} requests"
    return tag("svg", parts, viewBox=f"0 0 {_WIDTH} {_HEIGHT}", role="img", aria_label=description)


def _ticks(highest: int) -> range:
    """At most six round numbers, from 0 to `highest` or beyond."""
    step = next(step for power in range(19) for digit in (1, 2, 5) if (step := digit * 10**power) * 5 >= highest)
    return range(0, max(highest, 1) + step, step)
