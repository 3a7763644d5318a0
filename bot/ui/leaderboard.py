"""A page of a leaderboard."""

from bot.game.boards import Board, BoardLine, BoardQuery, Page
from bot.game.calendar import Period
from bot.ui import text
from bot.ui.buttons import BoardControl, Switch
from bot.ui.heading import day_name
from bot.ui.layout import Accent, View, card, lines, menu, pager, rule

BOARDS = {
    Board.AVERAGE: "Best average",
    Board.WINS: "Most wins",
    Board.SHUTS: "Most boxes shut",
    Board.SKILL: "Skill",
    Board.DAILY: "Daily box",
}
PERIODS = {
    Period.ALL_TIME: "All time",
    Period.THIS_MONTH: "This month",
    Period.LAST_MONTH: "Last month",
    Period.THIS_WEEK: "This week",
}
_MEANINGS = {
    Board.AVERAGE: "Mean score per box. Lower is better.",
    Board.WINS: "Games with two or more people.",
    Board.SHUTS: "Every tile flipped.",
    Board.SKILL: "Points given away per box against perfect play. Lower is better.",
    Board.DAILY: "Three boxes, the same dice for all.",
}
_WAYS_ON = {
    Board.AVERAGE: "Play one box with {start}",
    Board.WINS: "Beat a friend with {start}",
    Board.SHUTS: "Flip every tile in a game of {start}",
    Board.SKILL: "Play one box with {start}",
    Board.DAILY: "Finish today's `/shutbox daily`",
}
_MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}


def leaderboard_card(question: BoardQuery, page: Page, asker: int, asker_name: str) -> View:
    board = question.board
    is_daily = board is Board.DAILY
    scope = (
        day_name(question.today)
        if is_daily
        else f"{question.mode.name.capitalize()} · {PERIODS[question.period]}"
    )
    paging = f" · page {page.number} of {page.last}" if page.last > 1 else ""

    def control(switch: Switch, number: int = 1) -> BoardControl:
        return BoardControl(asker, switch, board, question.mode.name, question.period, number)

    body = [lines(*_listing(board, page, asker))] if page.lines else [lines(_empty(question))]
    if page.lines and page.own not in page.lines:
        unlisted = f"-# {text.person(asker_name)} is not on this board. {_way_on(question)}"
        body += [rule(), lines(_line(board, page.own, asker) if page.own else unlisted)]
    return card(
        Accent.GOLD,
        lines(f"-# Leaderboard · {scope}{paging}", f"### {BOARDS[board]}", f"-# {_MEANINGS[board]}"),
        *body,
        *pager(page.number, page.last, [control(Switch.PAGE, page.number + step) for step in (-1, 1)]),
        menu(control(Switch.BOARD), BOARDS, board),
        *([] if is_daily else [menu(control(Switch.PERIOD), PERIODS, question.period)]),
    )


def _listing(board: Board, page: Page, asker: int) -> list[str]:
    ranked = [_line(board, line, asker) for line in page.lines if line.rank]
    provisional = [_line(board, line, asker) for line in page.lines if not line.rank]
    note = [f"-# Provisional until {board.boxes_to_rank} boxes"] if provisional else []
    return [*ranked, *note, *provisional]


def _line(board: Board, line: BoardLine, asker: int) -> str:
    place = f"**{line.rank}.**" if line.rank else "•"
    medal = f" {_MEDALS[line.rank]}" if line.rank in _MEDALS else ""
    name = text.person(line.name)
    return f"{place} {f'**{name}**' if line.user_id == asker else name} · {_figure(board, line)}{medal}"


def _figure(board: Board, line: BoardLine) -> str:
    boxes = text.count(line.out_of, "box", "boxes")
    match board:
        case Board.AVERAGE | Board.SKILL:
            return f"**{text.points(line.value, 2)}** in {boxes}"
        case Board.WINS:
            return f"**{line.value:,}** in {text.count(line.out_of, 'game')}"
        case Board.SHUTS:
            return f"**{line.value:,}** in {boxes}"
        case Board.DAILY:
            return f"**{line.value}**"


def _empty(question: BoardQuery) -> str:
    return f"Nobody is on this board{'' if _is_past(question) else ' yet'}.\n{_way_on(question)}"


def _is_past(question: BoardQuery) -> bool:
    return question.period is Period.LAST_MONTH and question.board is not Board.DAILY


def _way_on(question: BoardQuery) -> str:
    how = _WAYS_ON[question.board].format(start=f"`/shutbox start mode:{question.mode.name}`")
    return f"{how} to get on {'the board for this month' if _is_past(question) else 'it'}."
