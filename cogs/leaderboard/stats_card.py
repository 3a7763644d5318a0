"""This is the card of one player's stats."""

from collections.abc import Sequence
from datetime import date
from fractions import Fraction
from functools import cache
from itertools import groupby
from math import ceil

from discord import MediaGalleryItem, ui

from bot.game.boards import Board, HeadToHead, Stats
from bot.game.rules import MODES, Mode
from bot.ui import modes, offers, text
from bot.ui.layout import Accent, Part, View, card, gap, lines, rows, rule
from bot.ui.names import person, some_of
from bot.ui.words import listed, month_name, number, plural, say

CHART_FILE = "stats.png"
LATEST = 20
"""The recent average is over this many rounds."""
BANDS = 9
_FEWEST_FOR_A_CHART = 5
_MOST_TITLES = 6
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
    """Draw a player's stats. With `chart`, send the picture along under the name `CHART_FILE`."""
    parts = [lines(text.small(f"{say('Stats')} · {modes.name(mode)}"), f"### {person(name)}")]
    buttons = []
    if stats.scores and Board.SKILL in stats.rows:
        parts += _rounds(mode, stats, par, chart)
    else:
        if own:
            nothing = say("You have not played a round in this mode yet.")
        else:
            nothing = say("{name} has not played a round in this mode yet.", name=person(name))
        parts.append(lines(nothing, *_with_figures(_wins(stats))))
        buttons.append(offers.new_game(mode.name))
        if not stats.daily.days:
            buttons += offers.daily_games()
    if any(foot := [*_daily(stats), _other_modes(stats), *notes]):
        parts += [rule(), lines(*foot)]
    return card(Accent.WOOD, *parts, *rows(*buttons))


def has_chart(stats: Stats) -> bool:
    return sum(stats.scores.values()) >= _FEWEST_FOR_A_CHART


def _rounds(mode: Mode, stats: Stats, par: Fraction, as_picture: bool) -> list[Part]:
    rounds = sum(stats.scores.values())
    shuts = stats.scores.get(0, 0)
    total = sum(score * times for score, times in stats.scores.items())
    average = text.rounded(Fraction(total, rounds), 1)
    mistakes = text.rounded(stats.rows[Board.SKILL].value, 1)
    counts = [
        (number(rounds), plural("round played", "rounds played", rounds)),
        (number(min(stats.scores)), say("best score")),
        (number(shuts), plural("box shut", "boxes shut", shuts) + _rank(stats, Board.SHUTS)),
        *_wins(stats),
    ]
    if rounds > LATEST == len(latest := stats.recent[-LATEST:]):
        recent = say("average of the last {rounds}", rounds=LATEST)
        counts.append((text.figure(Fraction(sum(latest), LATEST)), recent))
    summed = text.as_a_sum(text.rounded(par, 1), mistakes, average, say("average score"))
    summed[-1] += _rank(stats, Board.AVERAGE)
    parts = [
        lines(
            "## " + say("Average score: {average}", average=number(average)),
            text.small(say("That is for one round. Lower is better.")),
            *summed,
            _rank_by_mistakes(stats),
            _unranked(stats),
        )
    ]
    if has_chart(stats):
        parts += _chart(number(average), par) if as_picture else _text_chart(mode, stats)
    return [*parts, gap(), lines(*_with_figures(counts))]


def _wins(stats: Stats) -> list[tuple[str, str]]:
    if Board.WINS not in stats.rows:
        return []
    wins = int(stats.rows[Board.WINS].value)
    return [(number(wins), plural("game won", "games won", wins) + _rank(stats, Board.WINS))]


def _with_figures(counts: list[tuple[str, str]]) -> list[str]:
    chips = text.column([figure for figure, _ in counts])
    return [f"{chip} {words}" for chip, (_, words) in zip(chips, counts, strict=True)]


def _chart(average: str, par: Fraction) -> list[Part]:
    description = say(
        "A chart of how often each score came up. The average is {average}, against {par} for the "
        "perfect bot.",
        average=average,
        par=text.figure(par),
    )
    return [
        gap(),
        lines(f"**{say('How often each score came up')}**"),
        ui.MediaGallery(MediaGalleryItem(f"attachment://{CHART_FILE}", description=description)),
        lines(
            text.small(
                say(
                    "Each bar counts the rounds with those scores. "
                    "The green dots show the perfect bot."
                )
            )
        ),
    ]


def _text_chart(mode: Mode, stats: Stats) -> list[Part]:
    title = f"**{say('How often each score came up')}**"
    return [gap(), lines(title, "```", *histogram(mode, stats.scores), "```")]


def _daily(stats: Stats) -> list[str | None]:
    record = stats.daily
    if not record.days:
        return []
    counts = [(number(record.days), plural("day played", "days played", record.days))]
    if record.average is not None:
        counts.append((text.figure(record.average), say("average in the daily box (3 rounds)")))
    if record.best_time:
        counts.append((text.stopwatch(record.best_time), say("best time in the puzzle")))
    if record.streak > 1:
        counts.append(
            (number(record.streak), plural("day in a row now", "days in a row now", record.streak))
        )
    if record.best_streak > max(record.streak, 1):
        longest = plural(
            "day in the longest streak", "days in the longest streak", record.best_streak
        )
        counts.append((number(record.best_streak), longest))
    if record.weeks_won:
        counts.append((number(record.weeks_won), plural("week won", "weeks won", record.weeks_won)))
    if months := len(record.months_won):
        counts.append((number(months), plural("month won", "months won", months)))
    return [f"**{say('Daily games')}**", *_with_figures(counts), _titles(record.months_won)]


def _titles(months: Sequence[date]) -> str | None:
    if not months:
        return None
    named = [month_name(each, short=True) for each in months[:_MOST_TITLES]]
    return say("👑 Champion of {months}", months=some_of(named, len(months)))


def _other_modes(stats: Stats) -> str | None:
    counts = [
        plural(
            "{n} round in {mode} mode",
            "{n} rounds in {mode} mode",
            rounds,
            mode=modes.name(MODES[name]),
        )
        for name, rounds in stats.other_modes.items()
    ]
    return (
        text.small(say("Also played: {other_modes}", other_modes=listed(counts)))
        if counts
        else None
    )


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
    # Scores that are too thinly spread for even bands go by their number of digits.
    if possible[-1] > len(possible):
        bands = [list(band) for _, band in groupby(possible, key=lambda score: len(str(score)))]
    return [(shut, shut), *((band[0], band[-1]) for band in bands)]


def _rank(stats: Stats, board: Board) -> str:
    row = stats.rows.get(board)
    return " · " + text.unbroken(say("rank {rank}", rank=row.rank)) if row and row.rank else ""


def _rank_by_mistakes(stats: Stats) -> str | None:
    rank = stats.rows[Board.SKILL].rank
    return text.small(say("Rank {rank} for fewest mistakes", rank=rank)) if rank else None


def _unranked(stats: Stats) -> str | None:
    row = stats.rows.get(Board.AVERAGE)
    if row is None or not row.short:
        return None
    return text.small(
        plural(
            "It takes {n} more round to get a rank.",
            "It takes {n} more rounds to get a rank.",
            row.short,
        )
    )


def head_to_head(name: str, other: str, record: HeadToHead) -> str | None:
    wins = text.tally([(name, record.wins), (other, record.losses)], record.ties)
    return say("Against each other: {tally}", tally=wins) if any(record) else None
