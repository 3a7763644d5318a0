"""A page of a leaderboard."""

from collections.abc import Mapping
from typing import Any

from bot.game.boards import Board, BoardQuery, BoardRow, Page
from bot.game.calendar import Period, Span
from bot.game.errors import translatable
from bot.ui import modes, text
from bot.ui.buttons import BoardControl, DailyControl, Id, PuzzleControl, Switch
from bot.ui.layout import Accent, Part, View, card, gap, lines, menu, pager, rule
from bot.ui.names import person, plain, told_apart
from bot.ui.words import day_name, month_name, number, plural, say

BOARDS = {
    Board.AVERAGE: translatable("Best average"),
    Board.WINS: translatable("Most wins"),
    Board.SHUTS: translatable("Most boxes shut"),
    Board.SKILL: translatable("Fewest mistakes"),
    Board.DAILY: translatable("Daily box"),
    Board.PUZZLE: translatable("Daily puzzle"),
    Board.STANDINGS: translatable("Standings"),
}
PERIODS = {
    Period.ALL_TIME: translatable("All time"),
    Period.THIS_MONTH: translatable("This month"),
    Period.LAST_MONTH: translatable("Last month"),
    Period.THIS_WEEK: translatable("This week"),
}
_SPANS = {
    Span.TODAY: translatable("Today"),
    Span.YESTERDAY: translatable("Yesterday"),
    Span.WEEK: translatable("This week"),
    Span.MONTH: translatable("This month"),
    Span.LAST_MONTH: translatable("Last month"),
}
STANDINGS_RULE = translatable(
    "Each result earns 1 point, and 1 more for each player beaten. Most points wins."
)
WEEK_RULE = translatable("A week counts your best four days.")
_MEANINGS = {
    Board.AVERAGE: translatable("Average score per turn. Lower is better."),
    Board.WINS: translatable("Wins in games with two or more people."),
    Board.SHUTS: translatable("Turns in which every tile was flipped."),
    Board.SKILL: translatable("Points that mistakes add per turn. Lower is better."),
    Board.DAILY: translatable("Total of three rounds. Lower is better."),
    Board.PUZZLE: translatable("Time from Start to the shut box. Lower is better."),
    Board.STANDINGS: STANDINGS_RULE,
}
_WAYS_ON = {
    Board.WINS: translatable("Beat a friend with {command} to be listed."),
    Board.SHUTS: translatable("Flip every tile in a game of {command} to be listed."),
}
MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}


def leaderboard_card(
    question: BoardQuery,
    page: Page,
    asker: int,
    asker_name: str,
    *,
    is_excluded: bool = False,
    teach: bool = True,
) -> View:
    """An excluded asker is not told how to get on the board, as they cannot."""
    board = question.board
    span = question.span
    is_daily = question.board.is_daily
    scope = (
        [_days(question)]
        if is_daily
        else [modes.name(question.mode), say(PERIODS[question.period])]
    )
    if page.last > 1:
        scope.append(f"{page.number}/{page.last}")

    def control(switch: Switch, number: int = 1) -> Id:
        if is_daily:
            kind = PuzzleControl if board is Board.PUZZLE else DailyControl
            return kind(asker, switch, span, question.mode.name, question.period, number)
        return BoardControl(asker, switch, board, question.mode.name, question.period, number)

    menus = [menu(control(Switch.BOARD), _said(BOARDS), board, say("Leaderboard"), slot=1)]
    if is_daily:
        spans = {
            each: say(words) for each, words in _SPANS.items() if each.is_one_day == span.is_one_day
        }
        menus.append(menu(control(Switch.PERIOD), spans, span, say("Period"), slot=2))
    else:
        menus.append(
            menu(control(Switch.MODE), _said(modes.NAMES), question.mode.name, say("Mode"), slot=3)
        )
        menus.append(
            menu(control(Switch.PERIOD), _said(PERIODS), question.period, say("Period"), slot=4)
        )
    return card(
        Accent.GOLD,
        lines(
            text.small(" · ".join(scope)),
            f"## {say(BOARDS[board])}",
            text.small(say(_MEANINGS[board])) if teach else None,
            text.small(say(WEEK_RULE)) if is_daily and span is Span.WEEK else None,
        ),
        *_body(question, page, asker, asker_name, "" if is_excluded else _way_on(question)),
        gap(),
        *pager(
            page.number, page.last, [control(Switch.PAGE, page.number + step) for step in (-1, 1)]
        ),
        *menus,
    )


def _days(question: BoardQuery) -> str:
    span = question.span
    first = question.span.first_day(question.today)
    if span is Span.LAST_MONTH:
        return say("{month}: final standings", month=month_name(first))
    return day_name(first) if span.is_one_day else say(_SPANS[span])


def _said(labels: Mapping[Any, str]) -> dict[Any, str]:
    return {value: say(label) for value, label in labels.items()}


def _body(question: BoardQuery, page: Page, asker: int, asker_name: str, way_on: str) -> list[Part]:
    if not page.rows:
        return [lines(say("Nobody is on this board."), way_on)]
    listed = [*page.rows, page.own] if page.own and page.own not in page.rows else page.rows
    names = [
        f"**{plain(name)}**" if line.user_id == asker else plain(name)
        for line, name in zip(
            listed, told_apart([(line.user_id, line.name) for line in listed]), strict=True
        )
    ]
    ranking = text.ranking(
        [line.rank for line in listed], names, (_figure(question, each) for each in listed)
    )
    shown = [_line(question, *each) for each in zip(listed, ranking, strict=True)]
    top = shown[: len(page.rows)]
    own = shown[len(page.rows) :]
    if (ranked := sum(bool(line.rank) for line in page.rows)) < len(top):
        enough = page.rows[-1].out_of + page.rows[-1].short
        top.insert(
            ranked,
            "-# " + plural("Not ranked until {n} turn", "Not ranked until {n} turns", enough),
        )
    if page.own is None:
        absent = say("{name} is not on this board.", name=person(asker_name))
        own = [f"-# {absent} {way_on}".rstrip()]
    return [lines(*top, text.small(_key(question))), *([rule(), lines(*own)] if own else [])]


def _figure(question: BoardQuery, line: BoardRow) -> str:
    if question.board is Board.PUZZLE:
        return text.stopwatch(int(line.value))
    return text.points(line.value, 2 if question.board.boxes_to_rank else 0)


def _line(question: BoardQuery, line: BoardRow, ranked: str) -> str:
    count = f"({number(line.out_of)})" if _key(question) else ""
    is_champion = line.rank == 1 and (question.board, question.span) == (
        Board.STANDINGS,
        Span.LAST_MONTH,
    )
    mark = (
        "· " + plural("{n} to go", "{n} to go", line.short)
        if line.short
        else MEDALS.get(line.rank or 0)
    )
    return " ".join(filter(None, [ranked, count, "👑" if is_champion else mark]))


def _key(question: BoardQuery) -> str | None:
    """What the count after each name is."""
    if question.board.is_daily:
        return (
            say("In brackets: daily games finished") if question.board is Board.STANDINGS else None
        )
    return (
        say("In brackets: games played")
        if question.board is Board.WINS
        else say("In brackets: turns played")
    )


def _way_on(question: BoardQuery) -> str:
    board = question.board
    if board.is_daily and question.span is Span.YESTERDAY:
        return say("That day is over.")
    if (question.span.period if board.is_daily else question.period) is Period.LAST_MONTH:
        return say("That month is over, but this month's board is open.")
    board = Board.PUZZLE if board is Board.STANDINGS else board
    command = board if board.is_daily else f"start mode:{question.mode.name}"
    way_on = _WAYS_ON.get(board, translatable("Play {command} to be listed."))
    return say(way_on, command=f"`/shutbox {command}`")
