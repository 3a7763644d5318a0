"""A page of a leaderboard."""

from collections.abc import Mapping
from typing import Any

from bot.game.boards import Board, BoardLine, BoardQuery, Page
from bot.game.calendar import Period, Span
from bot.ui import _modes, text
from bot.ui._names import told_apart
from bot.ui._words import plural, say, translatable
from bot.ui.buttons import BoardControl, DailyControl, Id, Switch
from bot.ui.heading import day_name
from bot.ui.layout import Accent, Part, View, card, lines, menu, pager, rule

BOARDS = {
    Board.AVERAGE: translatable("Best average"),
    Board.WINS: translatable("Most wins"),
    Board.SHUTS: translatable("Most boxes shut"),
    Board.SKILL: translatable("Skill"),
    Board.DAILY: translatable("Daily box"),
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
}
_STANDINGS_RULE = translatable(
    "Each day: 1 point for playing, and 1 for each player you beat. Most points wins."
)
_MEANINGS = {
    Board.AVERAGE: translatable("Mean score per box. Lower is better."),
    Board.WINS: translatable("Games with two or more people."),
    Board.SHUTS: translatable("Every tile flipped."),
    Board.SKILL: translatable("Points given away per box against perfect play. Lower is better."),
    Board.DAILY: translatable("Three boxes, the same dice for all. Lower is better."),
}
_WAYS_ON = {
    Board.AVERAGE: translatable("Play one box with {command} to be listed."),
    Board.WINS: translatable("Beat a friend with {command} to be listed."),
    Board.SHUTS: translatable("Flip every tile in a game of {command} to be listed."),
    Board.SKILL: translatable("Play one box with {command} to be listed."),
    Board.DAILY: translatable("Finish today's `/shutbox daily` to be listed."),
}
MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}


def leaderboard_card(
    question: BoardQuery, page: Page, asker: int, asker_name: str, *, is_excluded: bool = False
) -> View:
    """An excluded asker is not told how to get on the board, as they cannot."""
    board, span, is_daily = question.board, question.span, question.board is Board.DAILY
    if is_daily:
        scope = [day_name(span.first_day(question.today)) if span.is_one_day else say(_SPANS[span])]
    else:
        scope = [_modes.name(question.mode), say(PERIODS[question.period])]
    if page.last > 1:
        scope.append(say("page {number} of {total}", number=page.number, total=page.last))

    def control(switch: Switch, number: int = 1) -> Id:
        if is_daily and switch is not Switch.BOARD:
            return DailyControl(asker, switch, span, question.mode.name, question.period, number)
        return BoardControl(asker, switch, board, question.mode.name, question.period, number)

    menus = [menu(control(Switch.BOARD), _said(BOARDS), board)]
    if is_daily:
        menus.append(menu(control(Switch.PERIOD), _said(_SPANS), span))
    else:
        menus.append(menu(control(Switch.MODE), _said(_modes.NAMES), question.mode.name))
        menus.append(menu(control(Switch.PERIOD), _said(PERIODS), question.period))
    return card(
        Accent.GOLD,
        lines(
            text.small(" · ".join([say("Leaderboard"), *scope])),
            f"### {say(BOARDS[board])}",
            text.small(say(_STANDINGS_RULE if _is_standings(question) else _MEANINGS[board])),
        ),
        *_body(question, page, asker, asker_name, "" if is_excluded else _way_on(question)),
        *pager(page.number, page.last, [control(Switch.PAGE, page.number + step) for step in (-1, 1)]),
        *menus,
    )


def _is_standings(question: BoardQuery) -> bool:
    return question.board is Board.DAILY and not question.span.is_one_day


def _said(labels: Mapping[Any, str]) -> dict[Any, str]:
    return {value: say(label) for value, label in labels.items()}


def _body(question: BoardQuery, page: Page, asker: int, asker_name: str, way_on: str) -> list[Part]:
    if not page.lines:
        return [lines(say("Nobody is on this board."), way_on)]
    listed = [*page.lines, page.own] if page.own and page.own not in page.lines else page.lines
    names = told_apart([(line.user_id, line.name) for line in listed])
    shown = [_line(question, line, name, asker) for line, name in zip(listed, names, strict=True)]
    top, own = shown[: len(page.lines)], shown[len(page.lines) :]
    if (ranked := sum(bool(line.rank) for line in page.lines)) < len(top):
        enough = question.board.boxes_to_rank
        top.insert(ranked, "-# " + plural("Provisional until {n} box", "Provisional until {n} boxes", enough))
    if page.own is None:
        absent = say("{name} is not on this board.", name=text.person(asker_name))
        own = [f"-# {absent} {way_on}".rstrip()]
    return [lines(*top), *([rule(), lines(*own)] if own else [])]


def _line(question: BoardQuery, line: BoardLine, name: str, asker: int) -> str:
    place = f"**{line.rank}.**" if line.rank else "•"
    medal = f" {MEDALS[line.rank]}" if line.rank in MEDALS else ""
    name = f"**{text.plain(name)}**" if line.user_id == asker else text.plain(name)
    return f"{place} {name} · {_figure(question, line)}{medal}"


def _figure(question: BoardQuery, line: BoardLine) -> str:
    figure = text.points(line.value, 2 if question.board.boxes_to_rank else 0)
    if _is_standings(question):
        points = plural("{n} point", "{n} points", int(line.value))
        return f"**{points}** · {plural('{n} day', '{n} days', line.out_of)}"
    if question.board is Board.DAILY:
        return f"**{figure}**"
    if question.board is Board.WINS:
        return plural("**{figure}** in {n} game", "**{figure}** in {n} games", line.out_of, figure=figure)
    return plural("**{figure}** in {n} box", "**{figure}** in {n} boxes", line.out_of, figure=figure)


def _way_on(question: BoardQuery) -> str:
    if question.board is Board.DAILY and question.span is Span.YESTERDAY:
        return say("That day is over. `/shutbox daily` opens today's.")
    if question.period is Period.LAST_MONTH and question.board is not Board.DAILY:
        return say("That month is over, but this month's board is open.")
    return say(_WAYS_ON[question.board], command=f"`/shutbox start mode:{question.mode.name}`")
