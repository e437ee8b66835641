"""Draws bar, line and pie charts. Every value is printed, so none has to be estimated."""

from PIL import Image

from webenv_sites.kit.pictures.figures import Chart
from webenv_sites.kit.pictures.photo import SUPERSAMPLING
from webenv_sites.kit.pictures.sheet import Sheet

_SERIES = ("#2f6fd0", "#f08a24", "#3a9d4a", "#d43a3a", "#8a52c0", "#f2cf30", "#70757f")
_LEFT, _RIGHT, _TOP, _BASE = 4, 96, 26, 87


def draw_chart(chart: Chart, size: int) -> Image.Image:
    sheet = Sheet(Image.new("RGB", (size * SUPERSAMPLING,) * 2, "#fbfbfc"))
    sheet.write(50, 9, chart.title, sheet.fitting([chart.title], 7, 92, "Bold"), "Bold")
    (_pie if chart.style == "pie" else _columns)(sheet, chart)
    return sheet.canvas.reduce(SUPERSAMPLING)


def _columns(sheet: Sheet, chart: Chart) -> None:
    pitch = (_RIGHT - _LEFT) / len(chart.values)
    points = [
        (_LEFT + pitch * (place + 0.5), _BASE - (_BASE - _TOP) * value / max(chart.values))
        for place, value in enumerate(chart.values)
    ]
    for quarter in range(5):
        y = _BASE - (_BASE - _TOP) * quarter / 4
        sheet.line(_LEFT, y, _RIGHT, y, paint="#dfe2e7" if quarter else "#565b66")
    if chart.style == "line":
        sheet.line(*(number for point in points for number in point), paint="#9dbcea", width=0.9)
    label_size = sheet.fitting(list(chart.labels), 5.4, pitch - 1)
    for (x, y), label, value in zip(points, chart.labels, chart.values, strict=True):
        if chart.style == "line":
            sheet.disc(x, y, 1.4, _SERIES[0])
        else:
            sheet.box(x - pitch * 0.33, y, x + pitch * 0.33, _BASE, _SERIES[0])
        sheet.write(x, y - 4.6, str(value), 5.4, "Semibold")
        sheet.write(x, _BASE + 5, label, label_size)


def _pie(sheet: Sheet, chart: Chart) -> None:
    entries = [f"{label}: {value}" for label, value in zip(chart.labels, chart.values, strict=True)]
    text_size, start = sheet.fitting(entries, 5.4, 34), -90.0
    for place, (entry, value) in enumerate(zip(entries, chart.values, strict=True)):
        end = start + 360 * value / sum(chart.values)
        left, top, right, bottom = sheet.pixels(3, 29, 55, 81)
        sheet.pen.pieslice((left, top, right, bottom), start, end, _SERIES[place], "white", round(sheet.unit * 0.3))
        y = 55 + 9.5 * (place - (len(entries) - 1) / 2)
        sheet.box(58, y - 2, 62, y + 2, _SERIES[place], 0.6)
        sheet.write(64, y, entry, text_size, align="l")
        start = end
