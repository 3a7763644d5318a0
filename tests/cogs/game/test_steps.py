"""A bot's round is told in steps, and a person's last move in words."""

import re

from tests.world import SHUT, STUCK_ON_11, STUCK_ON_43, menus, options, raw, text

BOT = [(6, 3), (4, 3), (6, 6), (1, 1), (1, 1)]
KEY = "-# Its moves, as roll → tiles flipped (✗ means nothing fit):"
BOTS_STEPS = f"{KEY}\n-# `9 → 9` `7 → 7` `12 → 4+8`\n-# `2 → 2` `2 ✗`"


async def against_a_bot(world, **rules):
    table = await world.slash(world.ada, "start", **rules)
    await world.click(world.ada, table, "Add bot")
    world.dice.load((6, 6), (1, 1))
    return await world.click(world.ada, table, "Start")


async def test_a_result_has_the_last_persons_turn_and_the_bots_after_it(world):
    table, calls = await against_a_bot(world), len(world.env.http_requests)
    await world.turn(world.ada, table, (STUCK_ON_43[0] + BOT, ["2"]))
    assert f"Steady bot · scored 15\n{BOTS_STEPS}\n`2.` Ada · scored 43\n" in text(table)
    assert "Ada rolled 2 with 1 3 4 5 6 7 8 9 open, and nothing fit." in text(table)
    assert len(world.env.http_requests) - calls == 2


async def test_the_next_turn_has_the_roll_that_ended_the_last_and_the_bots_turn(world):
    table = await against_a_bot(world, rounds=2)
    await world.turn(world.ada, table, (STUCK_ON_43[0] + BOT, ["2"]))
    assert f"Rolled 1 + 1 = 2, and nothing fits\n🤖 Steady bot scored 15\n{BOTS_STEPS}\n" in text(
        table
    )


async def test_a_thai_move_shows_both_dice(world):
    table = await world.solo(world.ada, ([(1, 6), (2, 2)], ["6"]), mode="thai")
    assert "\n-# Last move: rolled 1+6, flipped 6\n" in text(table)


async def test_a_regular_sees_the_last_move_in_words_in_play_and_at_the_end(world):
    for _ in range(5):
        await world.solo(world.ada, STUCK_ON_43)
    throws, labels = STUCK_ON_11
    table = await world.solo(world.ada, (throws, labels[:3]))
    assert "\n-# Last move: rolled 7, flipped 7\n" in text(table)
    assert "→" not in text(table)
    await world.click(world.ada, table, *labels[3:])
    assert "\n-# Last move: rolled 4, flipped 1 + 3\n" in text(table)
    assert "Rolled 6 + 6 = 12, and nothing fits" in text(table)
    assert "→" not in text(table)


async def test_a_shut_box_turns_to_gold(world):
    table = await world.solo(world.ada, SHUT)
    assert raw(table).count(":tile_gold:") == 9
    assert "\n# 🎉 Ada shut the box!" in raw(table)


def whose_page(review):
    return re.search(r"Why (.+?) scored.*Page (\d of \d)", text(review), re.DOTALL).groups()


async def test_a_review_has_a_menu_of_seats_and_its_pages_keep_to_the_seat(world):
    table = await against_a_bot(world, rounds=3)
    for _ in range(3):
        await world.turn(world.ada, table, (STUCK_ON_43[0] + BOT, ["2"]))
    review = await world.click(world.bob, table, "Review")
    assert [each["label"] for each in options(review)] == ["Ada", "🤖 Steady bot"]
    assert whose_page(review) == ("🤖 Steady bot", "1 of 2")
    await world.choose(world.bob, review, "0")
    assert whose_page(await world.click(world.bob, review, "Next")) == ("Ada", "2 of 2")
    assert whose_page(await world.choose(world.bob, review, "1")) == ("🤖 Steady bot", "1 of 2")
    assert "→" not in text(review)
    assert not menus(
        await world.click(world.ada, await world.solo(world.ada, STUCK_ON_43), "Review")
    )
