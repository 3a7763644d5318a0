import io
import re

import pytest
from PIL import Image

from tests.storage.history import add_boxes
from tests.world import DAY, HOUR, SHUT, STUCK_ON_11, STUCK_ON_43, buttons, menus, raw, text
from tools.wire import messages


async def boxes(world, user, script, count):
    table = await world.solo(user, script, rounds=count)
    for _ in range(count - 1):
        await world.turn(user, table, script)
    return table


@pytest.mark.parametrize(
    ("board", "how", "offered"),
    [
        ("average", "Play a game to be the first.", ["Start a game"]),
        ("skill", "Play a game to be the first.", ["Start a game"]),
        ("wins", "Win a game against a friend", ["Start a game"]),
        ("shuts", "Flip every tile in a round", ["Start a game"]),
        ("daily", "Play a game to be the first.", ["Daily box"]),
        ("puzzle", "Play a game to be the first.", ["Puzzle"]),
        ("standings", "Play a game to be the first.", ["Daily box", "Puzzle"]),
    ],
)
async def test_an_empty_board_says_how_to_get_on_it_and_has_a_button(world, board, how, offered):
    page = await world.slash(world.ada, "leaderboard", board=board)
    assert how in text(page)
    assert list(buttons(page)) == offered


async def test_the_button_of_an_empty_board_starts_a_game_that_fills_it(world):
    page = await world.slash(world.ada, "leaderboard", mode="ten")
    lobby = await world.click(world.bob, page, "Start a game")
    assert not lobby.ephemeral
    await world.play_out(world.bob, lobby)
    (row,) = await world.board(mode="ten")
    assert row.startswith("• Bob")


async def test_provisional_players_come_below_ranked_ones_and_leavers_keep_their_name(world):
    await world.solo(world.ada, SHUT)
    await boxes(world, world.bob, STUCK_ON_43, 5)
    world.guild.remove_member(world.bob)
    assert await world.board() == ["1. Bob · 43.0 over 5 rounds", "• Ada · 0.0 over 1 round"]
    assert (await world.board("skill"))[0] == "• Bob · +0.0 a round (5 played)"


async def test_servers_are_apart(world):
    await world.solo(world.ada, SHUT)
    other = world.env.create_guild()
    assert (
        await world.board(
            asker=world.member("Eve", other), channel=other.create_text_channel("games")
        )
        == []
    )


async def test_pages_with_the_askers_own_line_always_shown(world):
    for number in range(11):
        await world.solo(world.member(f"Guest{number}"), STUCK_ON_43)
    await world.solo(world.ada, ([], ["Give up", "Yes, give up"]))
    page = await world.slash(world.ada, "leaderboard")
    assert text(page).count("Guest") == 10
    assert text(page).endswith("`–` Ada · 45.0 over 1 round\n-# Page 1 of 2")
    next_page = buttons(page)["Next"]

    copy = await world.click(world.bob, page, "Next")
    assert copy.ephemeral
    assert "You are not listed here." in text(copy)
    assert "Page 1 of 2" in text(page)

    await world.click(world.ada, page, "Next")
    assert text(page).count("Guest") == 1
    assert text(page).count("Ada") == 1
    assert list(buttons(page)) == ["Previous"]
    for number in (0, 3, 2**63 - 1):
        refusal = await world.press(world.ada, page, f"{next_page[:-1]}{number}")
        assert refusal.ephemeral
        assert "2 pages" in text(refusal)


async def test_periods_and_switching_on_the_message(world):
    await world.solo(world.ada, SHUT)  # Thursday 1 January
    await world.jump(31 * DAY)
    await world.solo(world.bob, STUCK_ON_11)  # Sunday 1 February
    await world.jump(DAY)
    await world.solo(world.cy, STUCK_ON_43)
    page = await world.slash(world.admin, "leaderboard")
    seen = {
        "this_week": ["Cy"],
        "this_month": ["Bob", "Cy"],
        "last_week": ["Bob"],
        "all_time": ["Ada", "Bob", "Cy"],
        "last_month": ["Ada"],
    }
    for period, names in seen.items():
        await world.choose(world.admin, page, period)
        assert [name for name in ("Ada", "Bob", "Cy") if name in text(page)] == names
        assert len(await world.board(period=period)) == len(names)
    await world.choose(world.admin, page, "shuts")
    assert "Last month\n## Most boxes shut" in text(page)


async def test_a_result_stays_in_the_month_in_which_it_was_played(world):
    await world.jump(HOUR)
    await world.solo(world.ada, SHUT)  # 01:00 on 1 January in UTC, but still December in New York
    await world.jump(10 * HOUR)
    for zone, this_month, last_month in [("America/New_York", 1, 0), ("UTC", 1, 0)]:
        await world.slash(world.admin, "shutbox-admin settings", timezone=zone)
        assert len(await world.board(period="this_month")) == this_month
        assert len(await world.board(period="last_month")) == last_month
        assert await world.board() == ["• Ada · 0.0 over 1 round"]


async def test_stats(world):
    await boxes(world, world.ada, STUCK_ON_43, 4)
    table = await world.group(world.ada, world.bob)
    await world.turn(world.ada, table, ([(1, 1), (1, 1)], ["2"]))
    await world.give_up(world.bob, table)
    await world.play_out(world.ada, await world.slash(world.ada, "daily"))
    stats = text(await world.slash(world.bob, "stats", player=world.ada))
    for line in [
        "## Average score: 43.0",
        "`11.0` the perfect bot's average",
        "`+ 0.0` added by mistakes",
        "`+ 32.0` added by bad luck",
        "`= 43.0` average score",
        "`5` rounds played",
        "`43` best score",
        "`0` boxes shut",
        "`1` game won",
        "`1` day played",
        "Against each other: Ada: 1 win · Bob: 0 wins",
    ]:
        assert line in stats.splitlines()


async def test_stats_have_a_chart_with_alt_text_and_fall_back_to_text(world):
    await boxes(world, world.ada, STUCK_ON_43, 5)
    stats = await world.slash(world.ada, "stats")
    assert "How often each score came up" in text(stats)
    (gallery,) = [part for part in messages.walk(stats.components) if "items" in part]
    assert "The average is 43.0, against 11.0" in gallery["items"][0]["description"]
    assert Image.open(io.BytesIO(await stats.attachments[0].read())).size == (900, 639)
    world.env.inject_error("POST", "/interactions/*/callback", status=403, code=400001)
    stats = await world.slash(world.ada, "stats")
    assert "How often each score came up\n```\n41-45 █" in text(stats)


async def test_a_page_that_was_just_posted_is_answered_privately(world):
    async def is_private(user=world.bob, **options):
        return (await world.slash(user, "leaderboard", **options)).ephemeral

    assert not await is_private(world.ada)
    assert await is_private()
    assert not await is_private(board="wins")
    await world.solo(world.ada, SHUT)
    assert not await is_private()
    assert await is_private()
    await world.wait(60)
    assert not await is_private()


async def test_stats_for_a_newcomer_or_a_bot(world):
    own = await world.slash(world.ada, "stats")
    assert own.ephemeral
    assert "You have not played a round in this mode yet." in text(own)
    assert list(buttons(own)) == ["Start a game", "Daily box", "Puzzle"]
    assert "Bob has not played" in text(await world.slash(world.ada, "stats", player=world.bob))
    robot = world.guild.add_member(world.env.create_user("Robot", bot=True))
    refusal = await world.slash(world.ada, "stats", player=robot)
    assert refusal.ephemeral
    assert "Pick a person" in text(refusal)


def special(table):
    return [line for line in text(table).splitlines() if line.startswith("✨")]


async def test_the_end_of_a_game_mentions_one_special_thing(world):
    assert special(await world.solo(world.ada, STUCK_ON_43)) == []
    assert special(await world.solo(world.ada, STUCK_ON_11)) == [
        "✨ A score of 11 is Ada's best round yet!"
    ]
    assert special(await world.solo(world.ada, STUCK_ON_11)) == []
    assert special(await boxes(world, world.ada, SHUT, 2)) == [
        "✨ Ada has shut the box for the first time!"
    ]
    assert special(await world.solo(world.ada, SHUT)) == []
    assert special(await boxes(world, world.bob, STUCK_ON_11, 5)) == []


async def test_stats_show_what_has_been_played(world):
    table = await world.group(world.ada, world.bob)
    await world.click(world.ada, table, "Roll 2 dice")
    await world.slash(world.ada, "stop")
    await world.turn(world.bob, table, STUCK_ON_43)
    await world.solo(world.bob, ([], ["Give up", "Yes, give up"]), mode="ten")
    await world.play_out(world.bob, await world.slash(world.bob, "daily"))
    stats = await world.slash(world.bob, "stats")
    assert not stats.ephemeral
    assert "`1` game won" in text(stats)
    assert "`1` day played" in text(stats)
    assert "Also played: 1 round in Ten mode" in text(stats)


@pytest.mark.parametrize(("board", "needed"), [("average", 5), ("skill", 10)])
async def test_a_player_is_provisional_until_they_have_played_enough_boxes(world, board, needed):
    await boxes(world, world.ada, STUCK_ON_43, needed - 1)
    assert (await world.board(board))[0].startswith("• Ada")
    await world.solo(world.ada, STUCK_ON_43)
    assert (await world.board(board))[0].startswith("1. Ada")


async def test_anyone_else_who_switches_a_board_gets_a_private_copy(world):
    await world.solo(world.ada, STUCK_ON_43, mode="ten")
    page = await world.slash(world.cy, "leaderboard")
    before = text(page)
    copies = [
        await world.choose(world.bob, page, choice) for choice in ("wins", "this_week", "ten")
    ]
    assert len(copies) == 3
    for copy in copies:
        assert copy.ephemeral
    assert text(page) == before
    assert "Ada" in text(copies[-1])


async def test_a_page_posted_in_one_channel_can_be_posted_in_another(world):
    for channel in (world.channel, world.guild.create_text_channel("other")):
        assert not (await world.slash(world.ada, "leaderboard", channel=channel)).ephemeral


async def test_stats_cover_all_time(world):
    await world.solo(world.ada, STUCK_ON_43)
    await world.jump(400 * DAY)
    assert "Average score: 43.0" in text(await world.slash(world.ada, "stats"))


async def test_the_running_average_is_of_the_last_twenty_boxes(world):
    for script, count in [(SHUT, 1), (STUCK_ON_11, 1), (STUCK_ON_43, 10), (STUCK_ON_43, 9)]:
        await boxes(world, world.ada, script, count)
    assert "`41.4` average of the last 20" in text(await world.slash(world.ada, "stats"))


async def test_the_same_stats_are_posted_once_a_minute(world):
    await world.solo(world.ada, STUCK_ON_43)
    assert not (await world.slash(world.ada, "stats")).ephemeral
    assert (await world.slash(world.ada, "stats")).ephemeral
    await world.stall(60)
    assert not (await world.slash(world.ada, "stats")).ephemeral


async def test_each_menu_keeps_its_component_id_and_shows_the_choice_as_lines_come_and_go(world):
    for number in range(11):
        await world.solo(world.member(f"Guest{number}"), STUCK_ON_43)
    page, ids, sizes = await world.slash(world.ada, "leaderboard"), {}, set()
    for choice in (
        "wins",
        "skill",
        "last_month",
        "thai",
        "daily",
        "yesterday",
        "standings",
        "average",
    ):
        await world.choose(world.ada, page, choice)
        parts = list(messages.walk(page.components))
        assert len({part["id"] for part in parts}) == len(parts)
        sizes.add(len(parts))
        shown = []
        for menu in menus(page).values():
            values = tuple(option["value"] for option in menu["options"])
            assert ids.setdefault(values, menu["id"]) == menu["id"]
            (picked,) = [option["value"] for option in menu["options"] if option.get("default")]
            shown.append(picked)
        assert choice in shown
    assert len(sizes) > 2
    assert len(ids) == 5
    assert len(set(ids.values())) == 5
    assert list(menus(page)) == ["Leaderboard", "Mode", "Period"]


async def test_a_boards_figures_line_up(world):
    for user in range(1, 5):
        await add_boxes(world.store, user, [user] * 5, world.guild.id)
    await world.solo(world.bob, SHUT)
    chips = re.findall("^`(.*?)`", raw(await world.slash(world.ada, "leaderboard")), re.MULTILINE)
    assert chips == [each.replace(" ", "\xa0") for each in ("4.", " –")]


async def test_the_board_and_stats_agree_on_what_a_rank_takes(world):
    await add_boxes(world.store, 7, [30] * 80, world.guild.id)
    await add_boxes(world.store, 8, [0] * 7, world.guild.id)
    await add_boxes(world.store, world.ada.id, [11] * 6, world.guild.id)
    await world.solo(world.ada, STUCK_ON_11)
    page = text(await world.slash(world.ada, "leaderboard"))
    assert "No rank until they have played 8 rounds:" in page
    assert "`–` Ada · 11.0 over 7 rounds" in page
    stats = text(await world.slash(world.ada, "stats"))
    assert "`= 11.0` average score\n" in stats
    assert "It takes 1 more round to get a rank.\n" in stats
    await world.solo(world.ada, STUCK_ON_11)
    assert (await world.board())[0] == "1. Ada · 11.0 over 8 rounds"
    assert "`= 11.0` average score · rank 1" in text(await world.slash(world.ada, "stats"))


@pytest.mark.parametrize(("rivals_boxes", "is_first"), [(8, True), (9, False)])
async def test_a_game_that_raises_what_a_rank_takes_is_judged_by_the_new_number(
    world, rivals_boxes, is_first
):
    await add_boxes(world.store, world.ada.id, [11] * 80, world.guild.id)
    for user, scores in {6: [0] * 8, 7: [1] * rivals_boxes, 8: [30] * 20}.items():
        await add_boxes(world.store, user, scores, world.guild.id)
    await world.solo(world.ada, STUCK_ON_11)
    assert (await world.board())[0].startswith("1. Ada") == is_first


async def test_stats_say_nothing_that_tells_nothing(world):
    await boxes(world, world.ada, STUCK_ON_43, 10)
    await world.give_up(world.ada, await world.slash(world.ada, "daily"), times=3)
    stats = text(await world.slash(world.ada, "stats")).lower()
    for words in ("rank", "in a row", "streak", "won"):
        assert words not in stats


async def test_stats_give_a_rank_on_each_board_that_has_a_rival(world):
    await add_boxes(world.store, 7, [0] * 10, world.guild.id)
    await add_boxes(world.store, world.ada.id, [0] + [10] * 9, world.guild.id)
    lines = text(await world.slash(world.ada, "stats")).splitlines()
    assert "`= 9.0` average score · rank 2" in lines
    assert "`− 2.0` saved by good luck" in lines
    assert "`1` box shut · rank 2" in lines
    assert "-# Rank 1 for fewest mistakes" in lines


async def test_a_few_rounds_make_no_chart(world):
    await boxes(world, world.ada, STUCK_ON_43, 4)
    stats = await world.slash(world.ada, "stats")
    assert stats.attachments == []
    assert "How often" not in text(stats)


async def test_public_stats_do_not_call_their_player_you(world):
    await world.solo(world.ada, STUCK_ON_43, mode="ten")
    stats = await world.slash(world.ada, "stats")
    assert not stats.ephemeral
    assert "Ada has not played a round in this mode yet." in text(stats)
    assert "Start a game" in buttons(stats)


@pytest.mark.parametrize(
    ("rivals_last", "figures"), [(12, ["10.0", "10.1"]), (11, ["10.00", "10.03"])]
)
async def test_averages_have_two_decimals_only_where_that_separates_players(
    world, rivals_last, figures
):
    await add_boxes(world.store, 7, [10] * 30, world.guild.id)
    await add_boxes(world.store, 8, [10] * 29 + [rivals_last], world.guild.id)
    assert [row.split(" · ")[1] for row in await world.board()] == [
        f"{each} over 30 rounds" for each in figures
    ]


async def test_each_boards_figure_carries_its_unit(world):
    table = await world.group(world.ada, world.bob)
    await world.turn(world.ada, table, SHUT)
    await world.turn(world.bob, table, STUCK_ON_43)
    assert await world.board("wins") == ["1. Ada · won 1 of 1 game"]
    assert await world.board("shuts") == ["1. Ada · shut 1 in 1 round"]
    assert "• Bob · +0.0 a round (1 played)" in await world.board("skill")


async def test_a_public_board_names_an_asker_who_is_not_on_it(world):
    await world.solo(world.ada, SHUT)
    page = await world.slash(world.bob, "leaderboard")
    assert "Bob is not listed here." in text(page)
    assert list(buttons(page)) == ["Start a game"]
