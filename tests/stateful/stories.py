"""These things take several steps in the right order, so chance alone would seldom do them."""

import re

from bot.game.calendar import Span
from bot.ui import buttons
from bot.ui.buttons import PartyVerb, PuzzleVerb, Switch, Verb
from tests.stateful import players
from tests.stateful.club import controls
from tests.world import DAY, HOUR, text


async def _skip_to_midnight(club, and_seconds):
    seconds = club.settings.calendar.end_of(club.today()) + and_seconds - club.now()
    await club.pass_time("skip", max(round(seconds), 1))


async def _find(club, user, card, kind):
    """Press the card's button of this kind, if it has one, and return the answer."""
    found = [each for each in club.meanings(card) if isinstance(each, kind)]
    return found and await club.press(user, card, buttons.write(found[0]))


async def _settings(club, **options):
    return await club.slash(club.mod, club.channels[0], "shutbox-admin settings", **options)


async def play_past_midnight(club, rng):
    """Two people begin a daily game, and come back to it within the hour, or just too late."""
    await _skip_to_midnight(club, -60)
    games = await players.open_game(club, rng, rng.choice(["daily", "puzzle"]))
    await club.pass_time(rng.choice(["skip", "restart"]), rng.choice([90, HOUR - 60, HOUR + 90]))
    for game_id in games:
        await players.play(club, rng, game_id, players.MOST_MOVES)


async def peek_at_the_solution(club, rng):
    await _skip_to_midnight(club, -60)
    games = await players.open_game(club, rng, "puzzle")
    await club.pass_time("skip", 90)
    for game_id in games:
        user = club.person(club.stored.games[game_id].seats[0].user_id)
        cover = await club.slash(user, club.channels[0], "shutbox puzzle")
        await players.press(club, rng, user, cover, PuzzleVerb.SOLUTION)


async def lose_the_card(club, rng):
    """A game's card is deleted, and its time runs out. Only a ping can tell the next player."""
    await _settings(club, turn_pings=rng.random() < 0.4)
    for game_id in await players.open_game(club, rng, rng.choice(["group", "relaxed"])):
        await players.play(club, rng, game_id, 2)
        table = club.app.tables.in_play.by_id.get(game_id)
        if card := table and club.card(table.channel_id, table.message_id):
            await club.delete(card)
            for _ in range(2):
                await club.pass_time("skip", DAY + 5)
                await club.pass_time("wait", 45)


async def leave_a_ping_unanswered(club, rng):
    kind = rng.choice(["challenge", "relaxed"])
    for game_id in await players.open_game(club, rng, kind):
        await players.play(club, rng, game_id, int(kind == "relaxed"))
        await club.pass_time("wait", 2)
        table = club.app.tables.in_play.by_id.get(game_id)
        if table and kind == "challenge" and rng.random() < 0.5:
            host = club.person(table.game.seats[0].user_id)
            await players.press(
                club, rng, host, await players.home(club, table, host), Verb.WITHDRAW
            )
        else:
            await club.pass_time("skip", DAY + 5)
            await club.pass_time("wait", 45)


async def finish_a_relaxed_game(club, rng):
    await players.play_through(club, rng, "relaxed")
    await club.pass_time("wait", 2)


async def exclude_a_partygoer(club, rng):
    """Someone's exclusion begins or ends after a party, whose ranks must stay."""
    cheat, is_first = rng.choice(club.people), rng.random() < 0.5
    exclude = (club.mod, club.channels[0], "shutbox-admin exclude")
    await club.slash(*exclude, player=cheat, undo=not is_first)
    await players.play_through(club, rng, "party")
    await club.pass_time("wait", 5)
    await club.slash(*exclude, player=cheat, undo=is_first)
    for party in club.stored.parties[-2:]:
        if card := club.card(party.channel_id, party.message_id):
            await players.press(club, rng, club.mod, card, PartyVerb.RESULTS)


async def post_here(club, rng):
    """An admin turns the post on with its button, and two people play."""
    card = await _settings(club, daily_post=False)
    await _find(club, club.mod, card, buttons.PostHere)
    post = club.settings.daily_post
    assert post.is_on, "the button did not turn the post on"
    assert post.channel_id == card.channel_id, "the post is in another channel"
    await _skip_to_midnight(club, post.hour * HOUR + 60)
    await players.play_through(club, rng, rng.choice(["daily", "puzzle"]))
    await club.pass_time("wait", 12)


async def lock_the_channel_for_a_morning(club, rng):
    """Discord refuses one day's post, and the next day's must come."""
    await _settings(club, daily_channel=club.news, daily_hour=9)
    await _skip_to_midnight(club, 60)
    club.post_check.refused.add(str(club.today()))
    club.trail.append("the post's channel is locked")
    club.env.inject_error("POST", f"/channels/{club.news.id}/messages", status=403, code=50013)
    await club.pass_time("skip", 10 * HOUR)
    await club.pass_time("wait", 2)
    was_refused = not any(fault["times"] for fault in club.env.backend.faults)
    club.env.backend.faults.clear()
    await club.pass_time(rng.choice(["skip", "restart"]), DAY)
    for _ in range(2):
        await club.pass_time("wait", 3)
    club.seen["refused post"] += was_refused


async def look_back(club, rng):
    """A week on, someone reads last week's standings, and those of all time."""
    await players.play_through(club, rng, "daily")
    await club.pass_time("skip", 7 * DAY)
    await club.pass_time("wait", 61)
    asker, reader = rng.sample(club.people, 2)
    board = await club.slash(asker, club.channels[0], "shutbox leaderboard", board="standings")
    if board.ephemeral:
        reader = asker
    (menu,) = [
        part["custom_id"]
        for part in controls(board)
        if getattr(buttons.read(part["custom_id"]), "switch", None) is Switch.PERIOD
    ]
    for span in (Span.LAST_WEEK, Span.ALL_TIME):
        page = text(await club.select(reader, board, menu, [span.value]))
        rows = dict(re.findall(r"(?m)^(?:[🥇🥈🥉]|`4\.`) (\w+) · (.*)", page))
        shown = {name: list(map(int, re.findall(r"\d+", words))) for name, words in rows.items()}
        due = {
            club.person(user_id).name: [
                *filter(None, figures if span is Span.ALL_TIME else figures[:1])
            ]
            for user_id, figures in club.daily_check.due(span).items()
        }
        assert shown == due, page
        club.seen["titles"] += bool(due) and span is Span.ALL_TIME
        if reader is asker:
            return


async def fill_an_empty_board(club, rng):
    """Someone presses `Start a game` on a leaderboard that does not list them."""
    user, channel = rng.choice(club.people), rng.choice(club.channels)
    mode = rng.choice(["ten", "thai", "digital"])
    board = await club.slash(user, channel, "shutbox leaderboard", board="wins", mode=mode)
    before = set(club.app.tables.in_play.by_id)
    await _find(club, user, board, buttons.OpenTable)
    for game_id in sorted(set(club.app.tables.in_play.by_id) - before):
        assert club.stored.games[game_id].mode == mode
        await players.play(club, rng, game_id, players.MOST_MOVES)
        club.seen["game from a board"] += 1


async def practise_twice(club, rng):
    for _ in range(2):
        await players.play_through(club, rng, "practice_puzzle")


STORIES = {
    "after midnight": play_past_midnight,
    "solution kept back": peek_at_the_solution,
    "abandoned": lose_the_card,
    "edited ping": leave_a_ping_unanswered,
    "ping at the end": finish_a_relaxed_game,
    "party's ranks": exclude_a_partygoer,
    "result on the post": post_here,
    "refused post": lock_the_channel_for_a_morning,
    "titles": look_back,
    "game from a board": fill_an_empty_board,
    "level": practise_twice,
}
"""The key is what `Club.seen` counts once the story has reached its check."""
