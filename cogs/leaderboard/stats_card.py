"""One player's record."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from itertools import groupby
from math import ceil

from discord import MediaGalleryItem, ui

from bot.game.boards import Board, HeadToHead, Stats
from bot.game.rules import MODES, Mode
from bot.ui import modes, text
from bot.ui.layout import Accent, Part, View, card, gap, lines, rule
from bot.ui.names import person
from bot.ui.words import month_name, number, plural, say

CHART_FILE = "stats.png"
LATEST = 20
"""The recent average is over this many turns."""
BANDS = 9
_MOST_TITLES = 24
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
    teach: bool = True,
) -> View:
    """With `chart`, send the picture along under the name `CHART_FILE`."""
    title = [text.small(f"{say('Stats')} · {modes.name(mode)}"), f"### {person(name)}"]
    daily = _figures(_daily(stats))
    foot = [
        *([f"**{say('Daily games')}**", *daily] if daily else []),
        _titles(stats),
        _other_modes(stats),
        *notes,
    ]
    rest = [rule(), lines(*foot)] if any(foot) else []
    games_won = int(stats.rows[Board.WINS].value) if Board.WINS in stats.rows else 0
    won = (number(games_won), plural("Win", "Wins", games_won) + _rank(stats, Board.WINS))
    if not stats.scores or Board.SKILL not in stats.rows:
        start = f"`/shutbox start mode:{mode.name}`"
        if own:
            pointer = say("Nothing in this mode yet. Play it with {command}.", command=start)
        else:
            pointer = say("Nothing in this mode yet. Invite them with {command}.", command=start)
        if daily and not games_won:
            return card(Accent.WOOD, lines(text.small(say("Stats")), title[1], *foot))
        return card(
            Accent.WOOD,
            lines(*title, *_figures([won] if games_won else []), text.small(pointer)),
            *rest,
        )

    turns = sum(stats.scores.values())
    shuts = stats.scores.get(0, 0)
    average = text.rounded(
        Fraction(sum(score * times for score, times in stats.scores.items()), turns), 2
    )
    mistakes = text.rounded(stats.rows[Board.SKILL].value, 2)
    perfect = text.rounded(par, 2)
    luck = average - perfect - mistakes
    latest = stats.recent[-LATEST:]
    record = [
        (number(perfect), say("perfect play's average")),
        (text.signed(mistakes), say("from mistakes") + _rank(stats, Board.SKILL)),
        (text.signed(luck), say("from bad luck") if luck >= 0 else say("from good luck")),
    ]
    counts = [
        (number(turns), plural("Turn", "Turns", turns)),
        (number(min(stats.scores)), say("Best score")),
        (number(shuts), plural("Box shut", "Boxes shut", shuts) + _rank(stats, Board.SHUTS)),
        won,
    ]
    if turns > LATEST == len(latest):
        counts.append(
            (text.points(Fraction(sum(latest), LATEST), 2), say("Last {count} turns", count=LATEST))
        )
    figures = _figures(record + counts)
    return card(
        Accent.WOOD,
        lines(
            *title,
            f"## {say('Average {score}', score=number(average))}{_rank(stats, Board.AVERAGE)}",
            text.small(say("Lower is better.")) if teach else None,
            *figures[: len(record)],
            _unranked(stats),
        ),
        *(_chart(number(average), par, teach) if chart else _text_chart(mode, stats)),
        lines(*figures[len(record) :]),
        *rest,
    )


def _figures(rows: list[tuple[str, str]]) -> list[str]:
    chips = text.column([figure for figure, _ in rows])
    return [f"{chip} {words}" for chip, (_, words) in zip(chips, rows, strict=True)]


def _chart(average: str, par: Fraction, teach: bool) -> list[Part]:
    point = say(
        "A chart of how often each score came up. "
        "The average is {average}, against {par} for perfect play.",
        average=average,
        par=text.points(par, 2),
    )
    return [
        gap(),
        ui.MediaGallery(MediaGalleryItem(f"attachment://{CHART_FILE}", description=point)),
        lines(
            *map(text.small, [say("Turns by score") if teach else None, say("Green: perfect play")])
        ),
    ]


def _text_chart(mode: Mode, stats: Stats) -> list[Part]:
    return [lines(text.small(say("Turns by score")), "```", *histogram(mode, stats.scores), "```")]


def _daily(stats: Stats) -> list[tuple[str, str]]:
    days, streak, best_streak, average, best_time, _ = stats.daily
    if not days:
        return []
    return [
        (number(days), plural("Day played", "Days played", days)),
        *([(text.points(average), say("Average total"))] if average is not None else []),
        *([(text.stopwatch(best_time), say("Best time"))] if best_time else []),
        (number(streak), say("Streak (best {days})", days=best_streak)),
    ]


def _titles(stats: Stats) -> str | None:
    titles = stats.daily.titles
    if len(titles) == 1:
        return say("👑 Champion: {months}", months=month_name(titles[0], short=True))
    months = " · ".join(f"{each:%m/%Y}" for each in titles[:_MOST_TITLES])
    more = f" +{len(titles) - _MOST_TITLES}" if len(titles) > _MOST_TITLES else ""
    return say("👑 Champion: {months}", months=months + more) if titles else None


def _other_modes(stats: Stats) -> str | None:
    counts = [
        f"{modes.name(MODES[name])} {number(turns)}" for name, turns in stats.other_modes.items()
    ]
    return text.small(say("Other turns: {modes}", modes=" · ".join(counts))) if counts else None


def histogram(mode: Mode, scores: dict[int, int]) -> list[str]:
    """A bar for each band of scores, from the player's best to their worst.

    Shut boxes are a band.
    """
    bands = [
        (low, high) for low, high in score_bands(mode) if min(scores) <= high and low <= max(scores)
    ]
    labels = [str(low) if low == high else f"{low}-{high}" for low, high in bands]
    counts = [
        sum(times for score, times in scores.items() if low <= score <= high) for low, high in bands
    ]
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
    if possible[-1] > len(
        possible
    ):  # too thinly spread for even bands, so they go by number of digits
        bands = [list(band) for _, band in groupby(possible, key=lambda score: len(str(score)))]
    return [(shut, shut), *((band[0], band[-1]) for band in bands)]


def _rank(stats: Stats, board: Board) -> str:
    line = stats.rows.get(board)
    return f" · #{number(line.rank)}" if line and line.rank else ""


def _unranked(stats: Stats) -> str | None:
    line = stats.rows.get(Board.AVERAGE)
    if line is None or not line.short:
        return None
    return text.small(
        plural("Ranked after {n} more turn", "Ranked after {n} more turns", line.short)
    )


def head_to_head(name: str, other: str, record: HeadToHead) -> str | None:
    wins = text.tally([(name, record.wins), (other, record.losses)], record.ties)
    return say("Head to head: {wins}", wins=wins) if any(record) else None
