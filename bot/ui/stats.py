"""One player's record."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from itertools import groupby
from math import ceil

from discord import MediaGalleryItem, ui

from bot.game.boards import Board, Stats
from bot.game.rules import MODES, Mode
from bot.ui import _modes, text
from bot.ui._words import number, plural, say
from bot.ui.layout import Accent, Part, View, card, lines

CHART_FILE = "stats.png"
LATEST = 20
"""The running average is over this many boxes."""
BANDS = 9
LINE_WIDTH = 26
"""Characters of a code block that fit a phone without wrapping."""


def stats_card(
    name: str,
    mode: Mode,
    stats: Stats,
    par: Fraction,
    *,
    own: bool,
    notes: Sequence[str | None] = (),
    chart: bool = False,
) -> View:
    """With `chart`, send the picture along under the name `CHART_FILE`."""
    title = [
        text.small(" · ".join([say("Stats"), _modes.name(mode), say("All time")])),
        f"### {text.person(name)}",
    ]
    wins = stats.lines.get(Board.WINS)
    won = say("Wins · **{count}**", count=int(wins.value) if wins else 0) + _rank(stats, Board.WINS)
    elsewhere = [*_elsewhere(stats), *notes]
    if not stats.scores or Board.SKILL not in stats.lines:
        start = f"`/shutbox start mode:{mode.name}`"
        if own:
            pointer = say("No boxes in this mode yet. Play one with {command}.", command=start)
        else:
            pointer = say("No boxes in this mode yet. Invite them with {command}.", command=start)
        return card(Accent.WOOD, lines(*title, won if wins else None, *elsewhere, text.small(pointer)))

    boxes = sum(stats.scores.values())
    average = text.rounded(Fraction(sum(score * times for score, times in stats.scores.items()), boxes), 2)
    skill = text.rounded(stats.lines[Board.SKILL].value, 2)
    luck = text.rounded(par, 2) + skill - average
    if luck >= 0:
        fortune = say("Good luck · the dice saved **{points}** points a box", points=number(luck))
    else:
        fortune = say("Bad luck · the dice cost **{points}** points a box", points=number(-luck))
    return card(
        Accent.WOOD,
        lines(
            *title,
            say("Average · **{score}**", score=number(average)) + _rank(stats, Board.AVERAGE),
            text.small(say("Lower is better. Perfect play averages {score}.", score=text.points(par, 2))),
        ),
        *(_chart(stats, number(average), par) if chart else _text_chart(mode, stats)),
        lines(
            say("Boxes · **{count}** · best score **{score}**", count=boxes, score=min(stats.scores)),
            say("Boxes shut · **{count}**", count=stats.scores.get(0, 0)) + _rank(stats, Board.SHUTS),
            won,
            say("Skill · **{points}**", points=number(skill)) + _rank(stats, Board.SKILL),
            text.small(say("Points given away per box. 0 is perfect.")),
            fortune,
            *elsewhere,
        ),
    )


def _chart(stats: Stats, average: str, par: Fraction) -> list[Part]:
    latest = stats.recent[-LATEST:]
    point = say(
        "A chart of scores. The average is {average}, against {par} for perfect play, and lately it is "
        "{lately}. Lower is better.",
        average=average,
        par=text.points(par, 2),
        lately=text.points(Fraction(sum(latest), len(latest) or 1), 2),
    )
    return [
        ui.MediaGallery(MediaGalleryItem(f"attachment://{CHART_FILE}", description=point)),
        lines(
            text.small(say("Bars: how often each score came up. Green is perfect play.")),
            text.small(say("Below: the running average, oldest first.")) if len(stats.recent) > 1 else None,
        ),
    ]


def _text_chart(mode: Mode, stats: Stats) -> list[Part]:
    return [lines(text.small(say("Boxes by score")), "```", *histogram(mode, stats.scores), "```")]


def _elsewhere(stats: Stats) -> list[str | None]:
    modes = [f"{_modes.name(MODES[name])} **{number(boxes)}**" for name, boxes in stats.other_modes.items()]
    return [
        say("Daily boxes · **{count}**", count=stats.dailies) if stats.dailies else None,
        plural("Daily streak · **{n} day**", "Daily streak · **{n} days**", stats.streak)
        if stats.streak
        else None,
        plural("Best streak · **{n} day**", "Best streak · **{n} days**", stats.best_streak)
        if stats.best_streak
        else None,
        say("Boxes in other modes: {modes}", modes=" · ".join(modes)) if modes else None,
    ]


def histogram(mode: Mode, scores: dict[int, int]) -> list[str]:
    """A bar for each band of scores, from the player's best to their worst. Shut boxes are a band."""
    bands = [(low, high) for low, high in score_bands(mode) if min(scores) <= high and low <= max(scores)]
    labels = [str(low) if low == high else f"{low}-{high}" for low, high in bands]
    counts = [sum(times for score, times in scores.items() if low <= score <= high) for low, high in bands]
    width = max(map(len, labels))
    room = max(LINE_WIDTH - width - len(str(max(counts))) - 2, 3)
    return [
        f"{label:>{width}} {'█' * ceil(times * room / max(counts))} {times or ''}".rstrip()
        for label, times in zip(labels, counts, strict=True)
    ]


@cache
def score_bands(mode: Mode) -> list[tuple[int, int]]:
    shut, *possible = sorted(set(map(mode.score, mode.every_box())))
    size = ceil(len(possible) / BANDS)
    bands = [possible[start : start + size] for start in range(0, len(possible), size)]
    if possible[-1] > len(possible):  # too thinly spread for even bands, so they go by number of digits
        bands = [list(band) for _, band in groupby(possible, key=lambda score: len(str(score)))]
    return [(shut, shut), *((band[0], band[-1]) for band in bands)]


def _rank(stats: Stats, board: Board) -> str:
    line = stats.lines.get(board)
    if line is None:
        return ""
    if line.rank:
        return " · " + say("rank {rank}", rank=line.rank)
    if line.out_of >= board.boxes_to_rank:  # an admin has excluded them
        return ""
    return " · " + plural("ranked from {n} box", "ranked from {n} boxes", board.boxes_to_rank)
