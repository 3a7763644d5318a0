"""This module draws one of each screen from made-up games, for tests, screenshots and `check`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from discord.utils import utcnow

from bot.game import daily, lobby, opponents, puzzle, turns
from bot.game.boards import (
    Board,
    BoardQuery,
    BoardRow,
    DailyNews,
    DailyRecord,
    DailyResult,
    Page,
    ScoreGroup,
    Stats,
)
from bot.game.box import Ending
from bot.game.calendar import DAY, Period, Span
from bot.game.game import Game, Level, Phase, Rules, Seat
from bot.game.party import Entrant, Party, PartyResults, Stage
from bot.game.recipes import Series
from bot.game.results import Feat, Highlight
from bot.game.review import review, with_chases
from bot.game.rules import CLASSIC, Mode, Tiles
from bot.game.server import DailyPost, ServerSettings
from bot.game.table import Kind, Place, Table, Venue
from bot.storage.erasure import ResetSize
from bot.ui.buttons import ChooseGame, ConfirmReset, GameCommand, Topic
from bot.ui.emoji import Art
from bot.ui.layout import View
from bot.ui.notices import About
from cogs.admin.cards import exclusions_card, reset_card, settings_card
from cogs.daily import puzzle_cards
from cogs.daily.box_cards import daily_card, shared_card, unfinished_card
from cogs.daily.post_card import daily_post_card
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
    yield from _puzzles(art, people[0])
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
    yield Sample(
        "Solo result", result_card(_table(_played(alone))._replace(usual=Fraction(25, 2)), art)
    )
    reviews = {n: with_chases(review(box)) for n, box in enumerate(finished.game.boxes_of(1), 1)}
    yield Sample("Review", review_card(finished, 1, reviews, 1))


def _records(art: Art, people: list[Seat], mode: Mode) -> Iterator[Sample]:
    box = _table(_played(turns.begin(Game(daily.RULES, (people[0],)))), Kind.DAILY)._replace(
        day=_DAY
    )
    result = DailyResult(
        rank=2, players=12, points=11, streak=3, perfect=30, next_at=_soon(), has_other_to_play=True
    )
    yield Sample("Daily result", daily_card(box, art, result))
    yield Sample("Shared result", shared_card(box, result))
    everyone = [(n, seat.name) for n, seat in enumerate(people, 1)]
    tied = [everyone[n::5] for n in range(min(len(people), 5))]
    groups = [ScoreGroup(20 + n, len(each), each[:4]) for n, each in enumerate(tied)]
    points = [group._replace(total=200 - 17 * n) for n, group in enumerate(groups)]
    news = DailyNews(_DAY + DAY, 7, len(people), groups[:3], 19, 14, 0, groups[:3], points[:3])
    yield Sample(
        "Daily post",
        daily_post_card(replace(news, week_leaders=points[2:], week_winners=points[:1])),
    )
    yield Sample(
        "First daily post", daily_post_card(DailyNews(_DAY, 0, 0, [], 0, 0, is_first=True))
    )
    crowning = replace(news, day=_DAY, leaders=(), ended_month=_DAY - DAY, final_standings=points)
    yield Sample("Daily post with a champion", daily_post_card(crowning))
    listed = [
        BoardRow(n, n, seat.name, 8.25 + n, 140 // n) for n, seat in enumerate(people[:11], 1)
    ]
    query = BoardQuery(0, Board.AVERAGE, mode, Period.ALL_TIME, _DAY)
    yield Sample(
        "Leaderboard", leaderboard_card(query, Page(1, 25, listed[:10], listed[-1]), 0, "")
    )
    short = [*listed[:-1], listed[-1]._replace(rank=None, out_of=9, short=5)]
    yield Sample(
        "Leaderboard, with too few turns",
        leaderboard_card(query, Page(1, 3, short[-10:], short[-1]), 0, ""),
    )
    for board, span, value in ((Board.STANDINGS, Span.WEEK, -17), (Board.PUZZLE, Span.TODAY, 19)):
        ranked = [
            line._replace(value=200 + n * value, out_of=31) for n, line in enumerate(listed[:10])
        ]
        page = Page(1, len(ranked), ranked, ranked[0])
        yield Sample(
            f"Leaderboard, {board}",
            leaderboard_card(query._replace(board=board, span=span), page, 1, people[0].name),
        )
    scores = {mode.score(frozenset(range(1, size))): 3 + size % 4 for size in range(1, 9)}
    stats = Stats(
        scores,
        dict.fromkeys(Board, listed[0]._replace(value=2)),
        other_modes={"thai": 4},
        recent=[*scores] * 3,
        daily=DailyRecord(9, 3, 5, 31.5, 42, [_DAY - DAY, _DAY - 99 * DAY]),
    )
    yield Sample("Stats", stats_card(people[0].name, mode, stats, Fraction(11), own=True))
    with_chart = stats_card(
        people[0].name, mode, stats, Fraction(11), own=True, chart=True, teach=False
    )
    yield Sample("Stats with its chart", with_chart, (CHART_FILE, draw_chart(mode, stats)))


def _puzzles(art: Art, seat: Seat) -> Iterator[Sample]:
    today = puzzle.Puzzle(CLASSIC, ((6, 5), (4, 3), (5, 4), (2, 1), (2, 1), (6, 6)))
    thai = Series(b"samples", 0).on(_DAY)
    table = _table(today.begin(seat), Kind.PUZZLE)._replace(
        day=_DAY, started_at=_soon() - 162, tries=2
    )

    def after(*flips: Tiles) -> Table:
        return table._replace(
            game=reduce(lambda game, flip: today.flip(game, 1, flip), flips, table.game)
        )

    yield Sample("Puzzle, before Start", puzzle_cards.opening_card(_DAY, thai.mode, art))
    yield Sample("Puzzle", puzzle_cards.puzzle_card(table, today, art, teach=True, show_clock=True))
    begun = table._replace(game=thai.begin(seat), tries=1)
    yield Sample(
        "Thai puzzle", puzzle_cards.puzzle_card(begun, thai, art, teach=False, show_clock=False)
    )
    stuck = after(frozenset({2, 9}), frozenset({7}), frozenset({1, 3, 5}))
    yield Sample(
        "Puzzle, stuck", puzzle_cards.puzzle_card(stuck, today, art, teach=False, show_clock=False)
    )
    solved = after(*today.solved.flips)._replace(deadline=_soon() - 120)
    result = DailyResult(
        rank=2, players=12, points=11, streak=3, perfect=0, next_at=_soon(), has_other_to_play=True
    )
    yield Sample("Puzzle, solved", puzzle_cards.solved_card(solved, art, result))
    yield Sample("Puzzle, shared", puzzle_cards.shared_card(solved, result))
    yield Sample("Puzzle, unsolved", unfinished_card(table))
    yield Sample("Puzzle's solution", puzzle_cards.solution_card(_DAY, thai, art))


def _party(art: Art, people: list[Seat], rules: Rules) -> Iterator[Sample]:
    worst = rules.rounds * rules.mode.score(rules.mode.full)
    results = PartyResults(
        Entrant(n, n, seat.name, Phase.FINISHED, worst, True, True, True)
        for n, seat in enumerate(people, 1)
    )
    party = Party(0, Place(0, 0, Venue.CHAT), rules, 5, None, _soon())
    for stage in (Stage.OPEN, Stage.LAST_CALL, Stage.FINISHED):
        yield Sample(f"Party, {stage}", scoreboard_card(party._replace(stage=stage), results, art))
    yield Sample("Party standings", results_card(party, results, 1, 1))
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
