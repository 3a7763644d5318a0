"""One player's record."""

from fractions import Fraction
from functools import cache
from math import ceil

from bot.game.boards import Board, Stats
from bot.game.rules import Mode
from bot.ui import text
from bot.ui.layout import Accent, View, card, lines, rule

BANDS = 9
LINE_WIDTH = 26
"""Characters of a code block that fit a phone without wrapping."""


def stats_card(name: str, mode: Mode, stats: Stats, par: Fraction, *, own: bool) -> View:
    title = [f"-# Stats · {mode.name.capitalize()} · All time", f"### {text.person(name)}"]
    streak = f"Daily streak · **{text.count(stats.streak, 'day')}**"
    if not stats.scores or Board.SKILL not in stats.lines:
        start = f"`/shutbox start mode:{mode.name}`"
        pointer = f"Your first is one {start} away." if own else f"Invite them to a game with {start}."
        return card(
            Accent.WOOD, lines(*title, f"No {mode.name} boxes yet. {pointer}", streak * bool(stats.streak))
        )

    boxes = sum(stats.scores.values())
    average = round(Fraction(sum(score * times for score, times in stats.scores.items()), boxes), 2)
    skill, wins = stats.lines[Board.SKILL].value, stats.lines.get(Board.WINS)
    luck = round(par, 2) + Fraction(round(skill, 2)) - average
    return card(
        Accent.WOOD,
        lines(
            *title,
            f"Boxes · **{boxes:,}**",
            f"Average · **{text.points(average, 2)}**{_rank(stats, Board.AVERAGE)}",
            f"-# Par, with perfect play, is {text.points(par, 2)}",
            f"Best · **{min(stats.scores)}**",
            f"Boxes shut · **{stats.scores.get(0, 0):,}**{_rank(stats, Board.SHUTS)}",
            f"Wins · **{wins.value if wins else 0:,}**{_rank(stats, Board.WINS)}",
            f"Skill · **{text.points(skill, 2)}**{_rank(stats, Board.SKILL)}",
            "-# Points given away per box",
            f"Luck · **{'+' if luck > 0 else ''}{text.points(luck, 2)}**",
            f"-# Points the dice {'saved' if luck >= 0 else 'cost'} per box",
            streak,
        ),
        rule(),
        lines("-# Boxes by score", "```", *histogram(mode, stats.scores), "```"),
    )


def histogram(mode: Mode, scores: dict[int, int]) -> list[str]:
    """A bar for each band of scores, from the player's best to their worst. Shut boxes are a band."""
    bands = [(low, high) for low, high in _bands(mode) if min(scores) <= high and low <= max(scores)]
    labels = [str(low) if low == high else f"{low}-{high}" for low, high in bands]
    counts = [sum(times for score, times in scores.items() if low <= score <= high) for low, high in bands]
    width = max(map(len, labels))
    room = max(LINE_WIDTH - width - len(str(max(counts))) - 2, 3)
    return [
        f"{label:>{width}} {'█' * ceil(times * room / max(counts))} {times or ''}".rstrip()
        for label, times in zip(labels, counts, strict=True)
    ]


@cache
def _bands(mode: Mode) -> list[tuple[int, int]]:
    shut, *possible = sorted(set(map(mode.score, mode.every_box())))
    size = ceil(len(possible) / BANDS)
    bands = [possible[start : start + size] for start in range(0, len(possible), size)]
    return [(shut, shut), *((band[0], band[-1]) for band in bands)]


def _rank(stats: Stats, board: Board) -> str:
    line = stats.lines.get(board)
    return "" if line is None else f" · rank {line.rank}" if line.rank else " · provisional"
