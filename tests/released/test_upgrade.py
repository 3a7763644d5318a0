"""The real process takes over the database, and the messages, that each release left behind.

Cards may be reworded, so these look only at figures, rows and the fixed words.
"""

import asyncio
import json
import re
from datetime import timedelta

import pytest

from bot import settings
from tests.released.reading import (
    CHAT,
    DAY,
    EXCLUDED,
    FOLDER,
    NEWCOMER,
    POST_CHANNEL,
    RETIRED_BUTTON,
    UNPLAYED,
    column,
    every_board,
    every_choice,
    game_on,
    play_on,
    ranking,
    since_format_2,
    since_format_3,
    since_format_4,
)
from tools import recount, stored
from tools.stored import query
from tools.wire import player
from tools.wire.messages import EPHEMERAL, buttons, text
from tools.wire.payloads import ALICE, BOB, CAROL, GUILD
from tools.wire.standin import answer, until

OWNERS = {"practice": CAROL, "solo": CAROL, "daily": BOB, "entry": BOB, "challenge": BOB}
PASSING_TABLES = {"notes", "daily_tickets", "erasures", "seasons"}
GROWING_TABLES = {"servers", "outbox", "daily_posts"}
"""The running bot may already have added rows to these, but must have kept the old ones."""
PASSING_COLUMNS = {"deadline", "ping_at", "ping_id", "started_at"}
"""The bot gives back the time that it was off. It also takes a fixture for a restored backup, and
so sends a waiting challenge's ping again.
"""


def seated(discord, card):
    return column(discord, "SELECT user_id FROM seats WHERE game_id = ? AND user_id", game_on(card))


def trophy(card):
    return {
        player.user_named(n)
        for n in re.findall(r"player\d+", "".join(re.findall("🏆.*", text(card))))
    }


def unchanged(boards, release):
    """Leave out the boards that have changed on purpose since a release.

    Format 4 made the daily board's longer periods into the standings, and took the ranks from
    deleted players. Earlier fixtures did not record the puzzle's times.
    """
    if release.format >= 4:
        return boards
    kept = {}
    for key, rows in boards.items():
        if key.endswith("puzzle"):
            continue
        if "daily" not in key or "all_time" in key:
            if re.match("daily.* last_month", key):
                rows = [[name, figure] for _rank, name, figure in rows]
            kept[key] = rows
    return kept


def assert_same_boards(now, was, release):
    """A figure that was shown with two decimals may now be rounded to one."""
    expected = {
        key: [[*whose, pytest.approx(figure, abs=0.0501)] for *whose, figure in rows]
        for key, rows in unchanged(was, release).items()
    }
    assert unchanged(now, release) == expected


async def test_every_row_and_every_board_is_as_it_was(upgraded, release, recorded):
    old = FOLDER / f"{release}.db"
    assert stored.format_of(old) == release.format
    for table, names in stored.columns(old).items():
        if table not in PASSING_TABLES:
            lasting = [name for name in names if name not in PASSING_COLUMNS]
            was = stored.kept_rows(old, table, lasting)
            now = stored.kept_rows(upgraded.database, table, lasting)
            if table == "games":  # the bot has dealt the puzzles that were left waiting for it
                dealt = {row[0] for row in was if {"puzzle", "lobby"} < set(row)}
                was, now = ({row for row in rows if row[0] not in dealt} for rows in (was, now))
            if table == "outbox":  # the bot may already have sent what was left unsent
                key = lasting.index("key")
                assert {row[key] for row in was} <= {row[key] for row in now}
                was = {row for row in was if row[lasting.index("message_id")]}
            assert was == (now & was if table in GROWING_TABLES else now), table
    assert_same_boards(await every_board(upgraded), recorded["boards"], release)
    assert any(recorded["boards"].values())
    for menus in recorded["menus"]:
        boards = await every_choice(upgraded, menus["page"])
        assert_same_boards(boards, menus["boards"], release)
    assert "Paris" in text(
        answer(await upgraded.slash(ALICE, "shutbox-admin settings", admin=True))
    )


async def test_past_days_have_their_points_and_the_standings_show_them(upgraded, release):
    old, today = FOLDER / f"{release}.db", upgraded.today
    kind = "kind" if release.format >= 3 else "'daily'"
    rows = query(old, f"SELECT game_id, guild_id, day, {kind}, user_id, total FROM dailies")
    await upgraded.slash(ALICE, "shutbox stats")  # which settles every day that is over
    hidden = query(old, "SELECT guild_id, user_id FROM exclusions") if release.format >= 2 else []
    results = {row[0]: recount.Daily(*row[1:]) for row in rows if (row[1], row[4]) not in hidden}
    earned = recount.earned(results)
    seasons = recount.seasons(results, earned)
    closed = {
        game: n
        for game, n in earned.items()
        if release.format < 3 or results[game].day < str(today)
    }
    assert len(set(earned.values())) > 2
    assert (
        dict(query(upgraded.database, "SELECT game_id, points FROM dailies WHERE points")) == closed
    )
    saved = {row[:3]: row[3:] for row in query(upgraded.database, "SELECT * FROM seasons")}
    assert saved == recount.seasons(results, closed)
    seasons = {whose: season for whose, season in seasons.items() if whose[2] > 0}
    (month, week), (last_month, _) = (
        recount.periods(today),
        recount.periods(today - timedelta(today.day)),
    )
    _, last_week = recount.periods(today - timedelta(7))
    for period, key in {
        "this_week": week,
        "last_week": last_week,
        "this_month": month,
        "last_month": last_month,
    }.items():
        expected = {
            whose[2]: season.points
            for whose, season in seasons.items()
            if whose[:2] == (GUILD, key)
        }
        page = answer(
            await upgraded.slash(ALICE, "shutbox leaderboard", board="daily", period=period)
        )
        assert expected
        assert {player.user_named(name): n for _, name, n in ranking(text(page))} == expected
        if mark := {"last_week": "🏆", "last_month": "👑"}.get(period):
            titled = re.findall(rf"(player\d+).*{mark}", text(page))
            best = {user for user in expected if expected[user] == max(expected.values())}
            assert set(map(player.user_named, titled)) == best


async def test_every_live_game_plays_to_its_end(upgraded, recorded):
    moves = "SELECT boxes FROM games WHERE id = ?"
    for name, card in recorded["live"].items():
        game, user = game_on(card), OWNERS.get(name, ALICE)
        if flips := player.flips(card):
            label, (before,) = player.choose(card), column(upgraded, moves, game)
            moved = answer(await upgraded.click(player.whose_turn(card) or user, card, label))
            (after,) = column(upgraded, moves, game)
            assert after.startswith(f"{before.rsplit('|', 2)[0]}:{label.replace(' ', '')}"), name
            left = player.standing(card) - flips[label]
            if after.count("\n") == before.count("\n"):
                assert " ".join(map(str, sorted(left))) in text(moved), name
            else:  # the turn is over, and the card gives its score
                assert str(sum(left)) in re.findall(r"\d+", re.sub("<[^>]*>", "", text(moved))), (
                    name
                )
            card = moved
        assert "Review" in buttons(await play_on(upgraded, card, user=user)), name
        assert column(upgraded, "SELECT phase FROM games WHERE id = ?", game) == ["finished"], name
    live = "SELECT id FROM games WHERE phase IN ('lobby', 'playing') AND kind NOT LIKE '%puzzle'"
    assert column(upgraded, live) == []


@since_format_4
async def test_an_exclusion_holds_in_a_server_that_had_done_nothing_else(upgraded):
    for user in (ALICE, EXCLUDED):
        lobby = answer(await upgraded.slash(user, "shutbox start", **UNPLAYED))
        await player.play_out(upgraded, user, lobby)
    page = answer(await upgraded.slash(ALICE, "shutbox leaderboard", **UNPLAYED))
    assert player.played(page) == {ALICE: 1}


@since_format_3
async def test_a_ping_that_is_out_is_not_repeated_and_goes_when_its_player_moves(
    upgraded, recorded
):
    card, ping = recorded["live"]["pinged"], recorded["open"]["ping"]
    await upgraded.slash(ALICE, "shutbox-admin settings", admin=True, turn_pings=True)
    await play_on(upgraded, card, clicks=1)
    await until(lambda: ping["id"] not in upgraded.rest.messages)
    assert not upgraded.rest.posted_in[int(card["channel_id"])]


async def test_the_buttons_on_its_messages_work(upgraded, recorded):
    finished, live = recorded["finished"], recorded["live"]

    async def press(user, card, label, **how):
        return answer(await upgraded.click(user, card, label, **how))

    assert re.search(r"\d \+ \d", text(await press(ALICE, finished["group"], "Review")))
    assert "Join" in buttons(rematch := await press(ALICE, finished["group"], "Play again"))
    assert ALICE in seated(upgraded, rematch)
    assert player.standing(await press(ALICE, finished["practice"], "Play again")) == set(
        range(1, 10)
    )
    shared = await upgraded.click(ALICE, finished["daily"], "Share")
    (total,) = column(upgraded, "SELECT total FROM dailies WHERE shared")
    assert not shared.is_private
    assert str(total) in re.findall(r"\d+", text(answer(shared)))
    assert "Best:" in text(await press(CAROL, live["practice"], "Hint"))
    await press(CAROL, live["lobby"], "Join")
    await press(BOB, live["lobby"], "Leave")
    assert sorted(seated(upgraded, live["lobby"])) == [ALICE, CAROL]
    await press(ALICE, finished["privacy"], "Download my data")
    assert json.loads(upgraded.rest.uploads["shutbox-data.json"])["dailies"]
    assert "Yes, delete" in buttons(await press(ALICE, finished["privacy"], "Delete my data"))
    await player.give_up(upgraded, CAROL, live["solo"])
    assert column(
        upgraded, "SELECT score FROM results WHERE game_id = ?", game_on(live["solo"])
    ) == [45]
    await press(ALICE, finished["reset"], "Yes, reset", admin=True)
    await until(lambda: not column(upgraded, "SELECT 1 FROM results WHERE guild_id = ?", GUILD))
    assert not any((await every_board(upgraded)).values())


async def test_every_other_button_is_still_known(upgraded, recorded):
    cards = [card for group in ("live", "open", "finished") for card in recorded[group].values()]

    async def shown(card, custom_id):
        return text(
            answer(
                await upgraded.interact(upgraded.click_event(ALICE, card, custom_id, admin=True))
            )
        )

    unknown = await shown(cards[0], "no-such-button")
    for card in cards:
        for custom_id in buttons(card).values():
            if RETIRED_BUTTON.fullmatch(custom_id):
                assert await shown(card, custom_id) == unknown, custom_id
            else:
                assert await shown(card, custom_id) != unknown, custom_id


@since_format_2
async def test_a_live_party_ends_and_a_finished_one_keeps_its_buttons(upgraded, recorded):
    def totals(card):
        scores = """SELECT user_id, sum(score) FROM results JOIN games ON id = game_id
            WHERE party_id = ? AND results.kind = 'box' GROUP BY 1"""
        return dict(query(upgraded.database, scores, game_on(card)))

    party, ended = recorded["open"]["party"], recorded["finished"]["party"]
    await play_on(upgraded, recorded["live"]["entry"], user=BOB)
    await play_on(upgraded, answer(await upgraded.click(CAROL, party, "Play")), user=CAROL)
    await upgraded.click(ALICE, party, "Last call")
    await until(lambda: trophy(upgraded.current(party)))
    for card in (party, ended):
        scores = totals(card)
        assert set(scores) == {ALICE, BOB, CAROL}
        assert trophy(upgraded.current(card)) == {
            u for u in scores if scores[u] == min(scores.values())
        }
        lines = ranking(text(answer(await upgraded.click(NEWCOMER, card, "Standings"))))
        assert {player.user_named(name): figure for _, name, figure in lines} == scores
    assert re.search(r"\d \+ \d", text(answer(await upgraded.click(ALICE, ended, "Review"))))
    assert "Play" in buttons(answer(await upgraded.click(ALICE, ended, "Play again")))
    *earlier, newest = column(upgraded, "SELECT stage FROM parties ORDER BY id")
    assert set(earlier) == {"finished"}
    assert newest == "open"


@since_format_2
async def test_a_chat_keeps_its_boards_and_an_exclusion_holds_until_undone(
    upgraded, release, recorded
):
    async def listed():
        page = answer(await upgraded.slash(ALICE, "shutbox leaderboard", board="average"))
        return {player.user_named(name) for _, name, _ in ranking(text(page))}

    boards = await every_board(upgraded, **CHAT)
    assert_same_boards(boards, recorded["chat boards"], release)
    assert any(recorded["chat boards"].values())
    assert await listed() == {ALICE, BOB, CAROL}
    await upgraded.slash(ALICE, "shutbox-admin exclude", admin=True, player=EXCLUDED, undo=True)
    assert await listed() == {ALICE, BOB, CAROL, EXCLUDED}


@since_format_2
async def test_the_daily_post_opens_the_same_box_and_comes_again_only_the_next_day(
    upgraded, recorded
):
    def posts():
        sent = [upgraded.rest.messages[each] for each in upgraded.rest.posted_in[POST_CHANNEL]]
        return [each for each in sent if not each["flags"] & EPHEMERAL]

    old_post = recorded["open"]["post"]
    label = "Daily box" if "Daily box" in buttons(old_post) else "Play"
    box = answer(await upgraded.click(NEWCOMER, old_post, label))
    await play_on(upgraded, box, user=NEWCOMER)
    today = """SELECT total FROM dailies
        WHERE user_id = ? AND kind = 'daily' AND day = (SELECT max(day) FROM dailies)"""
    # Both chose their moves by the same rule, so the same dice give the same total.
    assert column(upgraded, today, NEWCOMER) == column(upgraded, today, ALICE) != []
    await asyncio.sleep(3.5)  # the timers start once discord.py has stopped waiting for servers
    assert not posts()
    upgraded.set_clock(recorded["now"] + DAY)
    await until(posts)
    (post,) = posts()
    assert "Daily box" in buttons(post)


@pytest.mark.parametrize(
    ("line", "read"),
    [
        ("**2.** **player1** · **1,011.50** in 28 boxes 🥈", [[2, "player1", 1011.5]]),
        ("🥈 player1 averages `11.5`", [[2, "player1", 11.5]]),
        ("` 12` <:up:123> player1 — 7 wins", [[12, "player1", 7]]),
        ("• player1 · **8.00** in 1 box", [[None, "player1", 8]]),
        ("`\xa02.\xa01,011.50` **player1** (28) 🥈", [[2, "player1", 1011.5]]),
        ("`12.\xa0\xa07` player1", [[12, "player1", 7]]),
        ("`\xa0\xa0\xa08.00` player1 (1)", [[None, "player1", 8]]),
        ("`\xa08.00` player1 (1)", [[None, "player1", 8]]),
        ("`\xa0\xa0\xa0–` player1", []),
        ("-# player1 needs 5 boxes to be listed", []),
    ],
)
def test_a_board_is_read_however_it_is_worded(line, read):
    assert ranking(line) == read


def offered(node, path=()):
    """All that a script or a habit may rely on in a command."""
    path = (*path, node["name"])
    yield path, "type", node["type"]
    yield from ((path, "choice", choice["value"]) for choice in node.get("choices", []))
    yield from ((path, key, node.get(key)) for key in ("min_value", "max_value", "required"))
    yield from (
        (path, key, each)
        for key in ("contexts", "integration_types")
        for each in node.get(key) or []
    )
    for option in node.get("options", []):
        yield from offered(option, path)


def withdrawn(was, now):
    """The facts that no longer hold. A range may widen, or lose a bound."""
    values = {(path, key): value for path, key, value in now}

    def is_wider(path, key, old):
        if key not in ("min_value", "max_value") or (path, key) not in values or old is None:
            return False
        new = values[path, key]
        return new is None or (new < old if key == "min_value" else new > old)

    return {fact for fact in was - now if not is_wider(*fact)}


@pytest.mark.parametrize(
    ("was", "now", "is_kept"),
    [
        ((30, 60), (0, 90), True),
        ((30, 60), (None, None), True),
        ((0, 60), (1, 60), False),
        ((30, 60), (0, 59), False),
        ((None, 60), (0, 60), False),
    ],
)
def test_a_range_may_widen_but_not_narrow(was, now, is_kept):
    old, new = (
        set(offered({"name": "seconds", "type": 4, "min_value": least, "max_value": most}))
        for least, most in (was, now)
    )
    assert (not withdrawn(old, new)) == is_kept


async def test_no_command_option_or_choice_has_gone_and_none_has_become_required(discord, recorded):
    await discord.launch()
    was, now = (
        {f for c in each for f in offered(c)}
        for each in (recorded["commands"], discord.rest.commands)
    )
    assert withdrawn(was, now) == set()
    old_commands = {path for path, *_ in was}
    assert not [
        path
        for path, *fact in now - was
        if fact == ["required", True] and path[:-1] in old_commands
    ]


async def test_no_flag_or_setting_has_gone(discord, recorded):
    assert {"DISCORD_TOKEN"} < set(recorded["settings"]) <= set(settings.NAMES)
    for command, was in recorded["help"].items():
        start = len(discord.log)
        assert await discord.run(*command.split(), "--help") == 0
        assert set(re.findall(r"--[\w-]+", was)) <= set(
            re.findall(r"--[\w-]+", discord.log[start:])
        )
