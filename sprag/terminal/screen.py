"""A screen of short sections, each with its title in the margin."""

from collections.abc import Iterable, Sequence

from sprag import text

_GAP = "  "


class Screen:
    def __init__(self, titles: Iterable[str], columns: int) -> None:
        self._margin = max(map(text.width, titles)) + len(_GAP)
        self.room = max(columns - self._margin, 20)

    def section(self, title: str, lines: Iterable[str]) -> str:
        """Lines that are too long are wrapped."""
        wrapped = [part for line in lines for part in self._fitted(line)]
        margins = [title + " " * (self._margin - text.width(title)), *[" " * self._margin] * len(wrapped)]
        return "\n".join(margin + line for margin, line in zip(margins, wrapped))

    def listing(self, rows: Sequence[tuple[str, str]]) -> list[str]:
        """Figures, each before words that are cut to fit."""
        cells = max((text.width(figure) for figure, _ in rows), default=0)
        lines = (" " * (cells - text.width(figure)) + figure + _GAP + text.plain(words) for figure, words in rows)
        return [text.clip(line, self.room) for line in lines]

    def _fitted(self, line: str) -> list[str]:
        return [line] if text.width(line) <= self.room else text.wrap(line, self.room, hanging=_GAP)


def dotted(parts: Iterable[str], cells: int) -> list[str]:
    """`a · b · c`, broken only between parts."""
    lines: list[str] = []
    for part in parts:
        if lines and text.width(f"{lines[-1]} · {part}") <= cells:
            lines[-1] += f" · {part}"
        else:
            lines.append(part)
    return lines
