"""This is the card of a leaderboard: one page of players, and the menus that change it."""

from collections.abc import Mapping, Sequence
from typing import Any

from bot.game.boards import Board, BoardQuery, BoardRow, Page
from bot.game.calendar import Period, Span
from bot.game.daily import DAILY_GAMES, DailyGame
from bot.game.errors import translatable
from bot.ui import modes, offers, text
from bot.ui.buttons import BoardControl, DailyControl, Id, PuzzleControl, Switch
from bot.ui.layout import Accent, Button, Part, View, card, gap, lines, menu, pager, rows, rule
from bot.ui.names import person, plain, told_apart
from bot.ui.words import day_name, month_name, plural, say

BOARDS = {
    Board.AVERAGE: translatable("Best average"),
    Board.WINS: translatable("Most wins"),
    Board.SHUTS: translatable("Most boxes shut"),
    Board.SKILL: translatable("Fewest mistakes"),
    **{Board(kind): game.title for kind, game in DAILY_GAMES.items()},
    Board.STANDINGS: translatable("Standings"),
}
PERIODS = {
    Period.ALL_TIME: translatable("All time"),
    Period.THIS_MONTH: translatable("This month"),
    Period.LAST_MONTH: translatable("Last month"),
    Period.THIS_WEEK: translatable("This week"),
    Period.LAST_WEEK: translatable("Last week"),
}
POINTS_RULE = translatable(
    "In each daily game, you get 1 point for finishing, and 1 more for each player you beat."
)
WEEK_RULE = translatable("Only your best four days count each week.")


_DAYS = {Span.TODAY: translatable("Today"), Span.YESTERDAY: translatable("Yesterday")}
_LONGER_SPANS = {span: PERIODS[span.period] for span in Span if not span.is_one_day}
_MEANINGS = {
    Board.AVERAGE: translatable("Each player's average score for a round. Lower is better."),
    Board.WINS: translatable("Wins in games against other people."),
    Board.SHUTS: translatable("Rounds in which the player flipped every tile."),
    Board.SKILL: translatable(
        "How much mistakes add to a player's score in an average round. Lower is better."
    ),
}
_WAYS_ON = {
    Board.WINS: translatable("Win a game against a friend to be listed."),
    Board.SHUTS: translatable("Flip every tile in a round to be listed."),
}


def leaderboard_card(
    question: BoardQuery, page: Page, asker: int, asker_name: str | None, *, can_play: bool = True
) -> View:
    """Draw one page of a board. With no `asker_name`, it is private and speaks to the asker.

    An asker who is not listed is told how to be, unless they are excluded or have had their try.
    """

    def control(switch: Switch, number: int = 1) -> Id:
        mode, period = question.mode.name, question.period
        if not question.board.is_daily:
            return BoardControl(asker, switch, question.board, mode, period, number)
        kind = PuzzleControl if question.board is Board.PUZZLE else DailyControl
        return kind(asker, switch, question.span, mode, period, number)

    # Each different menu has its own slot, or a client would show what was picked in the last.
    menus = [menu(control(Switch.BOARD), _said(BOARDS), question.board, say("Leaderboard"), slot=1)]
    period = control(Switch.PERIOD)
    if question.board.daily_game:
        menus.append(menu(period, _said(_DAYS), question.span, say("Period"), slot=2))
    elif question.board is Board.STANDINGS:
        menus.append(menu(period, _said(_LONGER_SPANS), question.span, say("Period"), slot=5))
    else:
        menus.append(
            menu(control(Switch.MODE), _said(modes.NAMES), question.mode.name, say("Mode"), slot=3)
        )
        menus.append(menu(period, _said(PERIODS), question.period, say("Period"), slot=4))
    if page.rows:
        body = _players(question, page, asker, asker_name, can_play)
    else:
        body = [lines(*_why_empty(question)), *rows(*_ways_to_play(question))]
    return card(
        Accent.GOLD,
        lines(
            text.small(_scope(question)),
            f"## {say(BOARDS[question.board])}",
            text.small(_meaning(question)),
        ),
        gap(),
        *body,
        *pager(
            page.number, page.last, [control(Switch.PAGE, page.number + step) for step in (-1, 1)]
        ),
        gap(),
        *menus,
    )


def daily_figure(game: DailyGame, value: int) -> str:
    """Write a daily game's result with its unit."""
    if game.is_timed:
        return say("took **{stopwatch}**", stopwatch=text.stopwatch(value))
    return text.scored(value)


def points_figure(points: int) -> str:
    return plural("**{n}** point", "**{n}** points", points)


def _said(labels: Mapping[Any, str]) -> dict[Any, str]:
    return {value: say(label) for value, label in labels.items()}


def _scope(question: BoardQuery) -> str:
    if not question.board.is_daily:
        return f"{modes.name(question.mode)} · {say(PERIODS[question.period])}"
    first = question.span.first_day(question.today)
    if question.span.is_one_day:
        return day_name(first)
    if question.span is Span.ALL_TIME:
        return say(PERIODS[Period.ALL_TIME])
    if question.span.period.is_week:
        return say("The week of {date}", date=day_name(first))
    return month_name(first)


def _meaning(question: BoardQuery) -> str:
    if game := question.board.daily_game:
        return f"{say('Everyone has the same rolls')} · {say(game.goal)}"
    if question.board is not Board.STANDINGS:
        return say(_MEANINGS[question.board])
    if question.span is Span.ALL_TIME:
        return say(
            "Points start again each week and month, so there is no all-time total. "
            "This counts the weeks and months that each player has won."
        )
    return (
        f"{say(POINTS_RULE)} {say(WEEK_RULE)}" if question.span.period.is_week else say(POINTS_RULE)
    )


def _players(
    question: BoardQuery, page: Page, asker: int, asker_name: str | None, can_play: bool
) -> list[Part]:
    listed = [*page.rows, page.own] if page.own and page.own not in page.rows else page.rows
    names = [plain(name) for name in told_apart([(row.user_id, row.name) for row in listed])]
    names = [
        f"**{name}**" if row.user_id == asker else name
        for row, name in zip(listed, names, strict=True)
    ]
    figures = [
        f"{figure} {_title_mark(question, row)}".rstrip()
        for row, figure in zip(listed, _figures(question, listed), strict=True)
    ]
    shown = text.ranking([row.rank for row in listed], names, figures, medals=True)
    top, below = shown[: len(page.rows)], shown[len(page.rows) :]
    if unranked := [row for row in page.rows if not row.rank]:
        enough = unranked[0].out_of + unranked[0].short
        note = plural(
            "No rank until they have played {n} round:",
            "No rank until they have played {n} rounds:",
            enough,
        )
        top.insert(len(page.rows) - len(unranked), f"-# {note}")
    parts = [lines(*top)]
    if below:
        parts += [rule(), lines(*below)]
    if page.own is None:
        if asker_name is None:
            absent = say("You are not listed here.")
        else:
            absent = say("{name} is not listed here.", name=person(asker_name))
        parts += [rule(), lines(text.small(absent))]
        if can_play and not _is_over(question):
            parts += rows(*_ways_to_play(question))
    return parts


def _figures(question: BoardQuery, listed: Sequence[BoardRow]) -> list[str]:
    if question.board.boxes_to_rank:
        means = text.figures_apart([row.value for row in listed])
        return [
            _mean(question.board, mean, row.out_of) for mean, row in zip(means, listed, strict=True)
        ]
    return [_count(question, int(row.value), row.out_of) for row in listed]


def _mean(board: Board, mean: str, rounds: int) -> str:
    if board is Board.SKILL:
        return plural(
            "**+{mistake_cost}** a round ({n} played)",
            "**+{mistake_cost}** a round ({n} played)",
            rounds,
            mistake_cost=mean,
        )
    return plural(
        "**{average}** over {n} round", "**{average}** over {n} rounds", rounds, average=mean
    )


def _count(question: BoardQuery, count: int, out_of: int) -> str:
    if game := question.board.daily_game:
        return daily_figure(game, count)
    if question.board is Board.WINS:
        return plural(
            "won **{wins}** of {n} game", "won **{wins}** of {n} games", out_of, wins=count
        )
    if question.board is Board.SHUTS:
        return plural(
            "shut **{shut}** in {n} round", "shut **{shut}** in {n} rounds", out_of, shut=count
        )
    if question.span is not Span.ALL_TIME:
        return points_figure(count)
    won = [plural("won **{n}** week", "won **{n}** weeks", count)] if count else []
    if out_of:
        won.append(plural("👑 **{n}** month", "👑 **{n}** months", out_of))
    return " · ".join(won)


def _title_mark(question: BoardQuery, row: BoardRow) -> str:
    if row.rank == 1 and question.board is Board.STANDINGS:
        return {Span.LAST_MONTH: "👑", Span.LAST_WEEK: "🏆"}.get(question.span, "")
    return ""


def _is_over(question: BoardQuery) -> bool:
    """Whether the board is of a day, week or month that has ended."""
    if not question.board.is_daily:
        return question.period.is_past
    return question.span is Span.YESTERDAY or question.span.period.is_past


def _why_empty(question: BoardQuery) -> list[str | None]:
    if _is_over(question):
        return [say("There are no results from that time.")]
    if question.board is Board.STANDINGS and question.span is Span.ALL_TIME:
        return [say("Nobody has won a week yet. Play the daily games to earn points.")]
    way_on = _WAYS_ON.get(question.board, translatable("Play a game to be the first."))
    return [say("Nobody is listed here yet."), say(way_on)]


def _ways_to_play(question: BoardQuery) -> list[Button]:
    if game := question.board.daily_game:
        return [offers.daily_game(game.kind)]
    if question.board is Board.STANDINGS:
        return offers.daily_games()
    return [offers.new_game(question.mode.name)]
