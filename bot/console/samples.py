"""This module draws one of each screen from made-up games, for tests, screenshots and `check`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from fractions import Fraction
from typing import NamedTuple

from discord.utils import utcnow

from bot.game import daily, lobby, opponents, puzzle_moves, turns
from bot.game.boards import (
    Board,
    BoardQuery,
    BoardRow,
    DailyNews,
    DailyRecord,
    DailyResult,
    Page,
    Stats,
    Tie,
    Title,
)
from bot.game.box import Ending
from bot.game.calendar import DAY, Period, Span
from bot.game.daily import DAILY_GAMES
from bot.game.game import Game, Level, Phase, Rules, Seat
from bot.game.parting import Parting
from bot.game.party import Entrant, Party, PartyResults, Stage
from bot.game.puzzle import Puzzle
from bot.game.results import Feat, Highlight
from bot.game.review import review, with_chases
from bot.game.rules import CLASSIC, THAI, Mode
from bot.game.server import DailyPost, PostStatus, ServerSettings
from bot.game.table import Kind, Place, Table, Venue
from bot.storage.erasure import ResetSize
from bot.ui.buttons import ChooseGame, ConfirmReset, GameCommand, Topic
from bot.ui.emoji import Art
from bot.ui.layout import View
from bot.ui.names import person
from bot.ui.notices import About
from cogs.admin.cards import exclusions_card, post_is_on_card, reset_card, settings_card
from cogs.admin.greeting import greeting_card
from cogs.daily import puzzle_cards
from cogs.daily.box_cards import daily_card, parting_line, shared_card
from cogs.daily.post_cards import daily_post_card
from cogs.daily.result_lines import unfinished_card
from cogs.daily.solution_cards import solution_card
from cogs.game.cards import notices
from cogs.game.cards.lobby import busy_card, challenge_card, lobby_card, options_card
from cogs.game.cards.result import result_card
from cogs.game.cards.review import review_card
from cogs.game.cards.turn import Extra, turn_card
from cogs.game.help import help_card
from cogs.leaderboard.board_card import leaderboard_card
from cogs.leaderboard.chart import draw_chart
from cogs.leaderboard.stats_card import CHART_FILE, stats_card
from cogs.party.cards import finale_card, results_card, scoreboard_card
from cogs.privacy.cards import confirm_delete_card, privacy_card

_DAY = date(2030, 1, 1)


class Sample(NamedTuple):
    """A sample is one screen, with the name and bytes of its picture if it has one."""

    name: str
    view: View
    picture: tuple[str, bytes] | None = None


def samples(
    art: Art, names: Sequence[str] = ("Player 1", "Player 2"), rules: Rules | None = None
) -> Iterator[Sample]:
    """Their buttons belong to no game, and say so if pressed."""
    people = [Seat(number, name) for number, name in enumerate(names, 1)]
    yield from _tables(art, people, rules or Rules(rounds=2))
    yield from _records(art, people, rules.mode if rules else CLASSIC)
    yield Sample("Greeting", greeting_card(art))
    yield from _daily_box(art, people)
    yield from _posts(people)
    yield from _puzzles(art, people)
    yield from _party(art, people, rules or Rules(rounds=3))
    about = About("https://example.com/privacy", "https://example.com/terms", backups=7)
    for topic in Topic:
        yield Sample(
            f"Help, {topic}",
            help_card(art, topic, rules.mode if rules else CLASSIC, invite=True, about=about),
        )
    yield Sample(
        "Which game",
        notices.which_game_card(ChooseGame(0, GameCommand.STOP), dict(enumerate(names))),
    )
    yield Sample("Privacy", privacy_card(0, about))
    yield Sample("Deleting", confirm_delete_card(0))
    yield Sample(
        "Settings",
        settings_card(
            ServerSettings(daily_post=DailyPost(True, 1, role_id=1)),
            120,
            _soon(),
            changed=True,
            can_mention=False,
            solo_seconds=3600,
        ),
    )
    turned_on = ServerSettings(daily_post=DailyPost(True, 1))
    yield Sample(
        "Post turned on", post_is_on_card(turned_on, PostStatus(None, None, _soon()), _soon())
    )
    yield Sample("Exclusions", exclusions_card(list(enumerate(names)), names[0], undone=False))
    yield Sample("Reset", reset_card(ResetSize(120, 14, 30, 6), None, ConfirmReset(0, 0, 0)))


def _tables(art: Art, people: list[Seat], rules: Rules) -> Iterator[Sample]:
    dice = daily.DailyDice(b"samples", 0)
    waiting = Game(rules, (*people[:7], Seat(level=Level.STEADY)))
    yield Sample("Lobby, for a newcomer", lobby_card(_table(waiting), art))
    yield Sample("Lobby", lobby_card(_table(waiting), art, tally={1: 2}, teach=False))
    yield Sample("Options", options_card(_table(waiting)))
    yield Sample("Busy channel", busy_card(_table(waiting), 0, rules))
    challenge = lobby.challenge(Game(rules, (people[0],)), people[1])
    yield Sample("Challenge", challenge_card(_table(challenge, Kind.RELAXED), art, unpinged=True))
    started = lobby.start(waiting, 1, dice)
    if started.player.level:
        started = turns.play(started, opponents.play_out(started.box, opponents.steady, dice))
    yield Sample("Roll-off", turn_card(_table(started), art))
    alone = turns.begin(Game(Rules(rules.mode), (people[0],)))
    alone = turns.play(alone, alone.box.roll((6, 3)))
    rolled = turns.play(started, started.box.roll((6, 6)))
    yield Sample("Turn, for a newcomer", turn_card(_table(alone), art, show_clock=False))
    flipped = turns.flip(rolled, rolled.player.user_id or 0, rolled.box.legal_flips[0], dice)
    yield Sample(
        "Turn", turn_card(_table(rolled if flipped.is_over else flipped), art, teach=False)
    )
    slipped = turns.play(alone, alone.box.flip(alone.box.legal_flips[1]).roll((4, 2)))
    yield Sample("Practice", turn_card(_table(slipped, Kind.PRACTICE), art, teach=False))
    yield Sample("Turn with a hint", turn_card(_table(alone, Kind.PRACTICE), art, Extra.HINT))
    yield Sample("Giving up", turn_card(_table(rolled), art, Extra.GIVING_UP))
    yield Sample("Leaving", notices.leave_card(_table(rolled), 0))
    finished = _table(_played(rolled))
    yield Sample("Result", result_card(finished, art, teach=False))
    shut = replace(alone.box, standing=frozenset(), flips=(frozenset({9}),), ending=Ending.SHUT)
    first_shut = _table(turns.play(alone, shut))._replace(highlight=Highlight(Feat.FIRST_SHUT, 0))
    yield Sample("Shut box", result_card(first_shut, art, teach=False))
    yield Sample("First result", result_card(_table(_played(alone)), art))
    yield Sample(
        "Solo result", result_card(_table(_played(alone))._replace(usual=Fraction(25, 2)), art)
    )
    reviews = {n: with_chases(review(box)) for n, box in enumerate(finished.game.boxes_of(1), 1)}
    yield Sample("Review", review_card(finished, 1, reviews, 1, is_own=True))


def _records(art: Art, people: list[Seat], mode: Mode) -> Iterator[Sample]:
    listed = [
        BoardRow(n, n, seat.name, 8.25 + n, 140 // n) for n, seat in enumerate(people[:11], 1)
    ]
    query = BoardQuery(0, Board.AVERAGE, mode, Period.ALL_TIME, _DAY)
    name = people[0].name
    yield Sample(
        "Leaderboard", leaderboard_card(query, Page(1, 25, listed[:10], listed[-1]), 0, name)
    )
    short = [*listed[:-1], listed[-1]._replace(rank=None, out_of=9, short=5)]
    page = Page(1, 3, short[-10:], None)
    yield Sample("Leaderboard, with too few rounds", leaderboard_card(query, page, 0, None))
    yield Sample("Leaderboard, empty", leaderboard_card(query, Page(1, 0, [], None), 0, name))
    for board, span, first, step in (
        (Board.WINS, Span.TODAY, 12, -1),
        (Board.SKILL, Span.TODAY, 0.25, 0.5),
        (Board.PUZZLE, Span.TODAY, 42, 19),
        (Board.STANDINGS, Span.WEEK, 200, -17),
        (Board.STANDINGS, Span.ALL_TIME, 12, -1),
    ):
        asked = query._replace(board=board, span=span)
        page = _page(people, first, step, out_of=2 if span is Span.ALL_TIME else 31)
        yield Sample(f"Leaderboard, {board}, {span}", leaderboard_card(asked, page, 1, name))
    scores = {mode.score(frozenset(range(1, size))): 3 + size % 4 for size in range(1, 9)}
    stats = Stats(
        scores,
        dict.fromkeys(Board, listed[0]._replace(value=2)),
        other_modes={"thai": 4},
        recent=[*scores] * 3,
        daily=DailyRecord(9, 3, 5, 31.5, 42, [_DAY - DAY, _DAY - 99 * DAY], weeks_won=4),
    )
    yield Sample("Stats", stats_card(name, mode, stats, Fraction(11), own=True))
    with_chart = stats_card(name, mode, stats, Fraction(11), own=True, chart=True)
    yield Sample("Stats with its chart", with_chart, (CHART_FILE, draw_chart(mode, stats)))
    yield Sample("Stats, empty", stats_card(name, mode, Stats({}, {}), Fraction(11), own=True))


def _daily_box(art: Art, people: list[Seat]) -> Iterator[Sample]:
    game = turns.begin(Game(daily.RULES, (people[0],)))
    begun = _table(turns.play(game, game.box.roll((5, 3))), Kind.DAILY)._replace(day=_DAY)
    yield Sample("Daily box", turn_card(begun, art, show_clock=False))
    box = begun._replace(game=_played(game))
    total = box.game.total(0)
    parting = Parting(2, 3, (4, 3), frozenset({3, 4}), frozenset({7}))
    parted = parting_line(parting, person(people[1].name))
    result = _daily_result(people, total, Kind.PUZZLE)
    yield Sample("Daily result", daily_card(box, art, result, total - 6, parted, teach=True))
    yield Sample("Shared result", shared_card(box, streak=3, perfect=total + 4))


def _posts(people: list[Seat]) -> Iterator[Sample]:
    everyone = [(n, seat.name) for n, seat in enumerate(people, 1)]
    ties = [Tie(40 - 7 * n, 1, [player]) for n, player in enumerate(everyone[:3])]
    nobody = Page(1, 0, [], None)
    first = DailyNews(_DAY, dict.fromkeys(DAILY_GAMES, nobody))
    yield Sample("First daily post", daily_post_card(first))
    news = DailyNews(
        _DAY + DAY,
        {Kind.DAILY: _page(people, 14, 5), Kind.PUZZLE: _page(people, 42, 19)},
        best_yesterday={Kind.DAILY: ties[1], Kind.PUZZLE: ties[0]},
        week_leaders=ties,
        streak=14,
    )
    yield Sample("Daily post", daily_post_card(news))
    shared = Tie(212, len(everyone[1:]), everyone[1:9])
    won = replace(
        news, weeks_won=[Title(_DAY - 8 * DAY, ties[0])], months_won=[Title(_DAY - DAY, shared)]
    )
    yield Sample("Daily post with winners", daily_post_card(won))


def _puzzles(art: Art, people: list[Seat]) -> Iterator[Sample]:
    rolls = ((1, 4), (1, 2), (1, 5), (4, 4), (1, 6), (6, 6), (1, 1), (5, 5), (4, 5))
    puzzle = Puzzle(THAI, rolls, tuple(frozenset({tile}) for tile in (4, 3, 1, 8, 7, 6, 2, 5, 9)))
    begun = _table(puzzle.begin(people[0]), Kind.PUZZLE)
    begun = begun._replace(day=_DAY, puzzle=puzzle, started_at=_soon() - 162)

    def after(*tiles: int) -> Table:
        flips = tuple(frozenset({tile}) for tile in tiles)
        return begun._replace(game=puzzle.with_flips(begun.game, flips))

    def in_play(table: Table) -> View:
        return puzzle_cards.puzzle_card(table, puzzle, art, show_deadline=False, offer_levels=True)

    yield Sample("Puzzle, before Start", puzzle_cards.cover_card(_DAY, THAI, 2, art))
    yield Sample("Puzzle", in_play(begun))
    yield Sample("Puzzle, with a hint", in_play(puzzle_moves.take_hint(after(4), 1)))
    yield Sample("Puzzle, at a dead end", in_play(puzzle_moves.take_hint(after(4, 3, 6, 8, 7), 1)))
    yield Sample("Practice puzzle", in_play(begun._replace(kind=Kind.PRACTICE_PUZZLE)))
    solved = after(4, 3, 1, 8, 7, 6, 2, 5, 9)._replace(deadline=_soon() - 120)
    helped = solved._replace(undos=2, hints=("",))
    result = _daily_result(people, helped.seconds_taken, Kind.DAILY)
    yield Sample("Puzzle, solved", puzzle_cards.solved_card(helped, art, result, teach=False))
    yield Sample("Puzzle, shared", puzzle_cards.shared_card(solved, streak=3))
    practised = solved._replace(kind=Kind.PRACTICE_PUZZLE)
    yield Sample(
        "Practice puzzle, solved",
        puzzle_cards.practised_card(practised, art, has_daily_to_play=True),
    )
    yield Sample("Puzzle, unsolved", unfinished_card(begun))
    yield Sample("Puzzle's solution", solution_card(puzzle, art, _DAY))


def _party(art: Art, people: list[Seat], rules: Rules) -> Iterator[Sample]:
    worst = rules.rounds * rules.mode.score(rules.mode.full)
    results = PartyResults(
        Entrant(n, n, seat.name, Phase.FINISHED, worst, True, True, True)
        for n, seat in enumerate(people, 1)
    )
    party = Party(0, Place(0, 0, Venue.CHAT), rules, 5, None, _soon())
    for stage in (Stage.OPEN, Stage.LAST_CALL, Stage.FINISHED):
        yield Sample(f"Party, {stage}", scoreboard_card(party._replace(stage=stage), results, art))
    yield Sample("Party results", results_card(party, results, 1, 1))
    spread = PartyResults(
        each._replace(total=worst - 3 * n) for n, each in enumerate(results.entrants)
    )
    tally = [BoardRow(None, n, seat.name, 6 - n, 0) for n, seat in enumerate(people[:5], 1)]
    yield Sample("Party's finale", finale_card(party, spread, tally))


def _soon() -> float:
    return utcnow().timestamp() + 120


def _table(game: Game, kind: Kind = Kind.PUBLIC) -> Table:
    return Table(0, kind, 0, 0, game, deadline=_soon())


def _played(game: Game) -> Game:
    dice = daily.DailyDice(b"samples", 1)
    while not game.is_over:
        game = turns.play(game, opponents.play_out(game.box, opponents.steady, dice))
    return game


def _page(people: list[Seat], first: float, step: float, out_of: int = 1) -> Page:
    rows = [
        BoardRow(n + 1, n + 1, seat.name, first + n * step, out_of)
        for n, seat in enumerate(people[:10])
    ]
    return Page(1, len(people), rows, rows[0])


def _daily_result(people: list[Seat], figure: int, other_game: Kind) -> DailyResult:
    """The first person comes second, on that figure."""
    day = _page([people[1], people[0], *people[2:]], max(figure - 5, 0), 5)
    week = _page(people, 12, -1)
    return DailyResult(
        replace(day, own=day.rows[1]),
        week,
        streak=3,
        at=_soon(),
        next_at=_soon(),
        still_to_play=[other_game],
    )
