"""A daily result shows its company, and why two scores differ."""

from datetime import date

import pytest

from bot.game import daily
from bot.game.table import Kind
from tests.cogs.daily.days import EXCLUDE, lose_daily, scored, section
from tests.world import SHUT, STUCK_ON_11, STUCK_ON_43, buttons, text

TODAY = date(2026, 1, 1)


@pytest.fixture
def deal(monkeypatch):
    """Return a function that sets the throws of each round. They then go on as double sixes."""

    def deal(*rounds):
        def throw(dice):
            throws = rounds[dice.box]
            dice.thrown += 1
            return throws[dice.thrown - 1] if dice.thrown <= len(throws) else (6, 6)

        monkeypatch.setattr(daily.DailyDice, "throw", throw)

    return deal


async def play(world, user, *labels):
    """Press these buttons, and give up whatever is left."""
    table = await world.slash(user, "daily")
    for label in labels:
        await world.click(user, table, label)
    while "Share" not in buttons(table):
        await world.give_up(user, table)
    return table


def parting(card):
    return [line for line in text(card).splitlines() if line.startswith("🔀")]


async def test_the_first_to_finish_is_told_so_and_is_given_no_rank_of_one(world):
    result = await lose_daily(world, world.ada)
    assert "🏅 You are the first to finish today!" in text(result)
    for words in ("Today's best", "rank", "Streak", "🔀"):
        assert words not in text(result)
    assert "Ada" not in text(result)


async def test_it_lists_the_best_five_and_the_players_own_rank(world):
    await scored(world, TODAY, dee=1, eve=2, fay=2, gus=4, hal=5, ivy=6, jo=136)
    result = text(await lose_daily(world, world.ada))
    assert section(result, "Today's best") == [
        "🥇 Dee · scored 1",
        "🥈 Eve · scored 2",
        "🥈 Fay · scored 2",
        "`4.` Gus · scored 4",
        "`5.` Hal · scored 5",
        "`7.` You · scored 135",
    ]
    assert "-# 8 players so far" in result
    assert "In the week's standings, you rank 7 of 8, with 2 points." in result


async def test_a_puzzles_result_lists_times(world):
    await scored(world, TODAY, Kind.PUZZLE, bob=75)
    result = text(await world.solve_puzzle(world.ada, 5))
    assert section(result, "Today's best") == ["🥇 You · took 0:05", "🥈 Bob · took 1:15"]


async def test_the_week_has_only_the_points_of_the_best_four_days(world):
    for number in range(5, 9):
        await scored(world, date(2026, 1, number), ada=1, bob=2)
    await world.skip_days(8)
    assert "you rank 1 of 2, with 8 points." in text(await lose_daily(world, world.ada))


async def test_it_says_at_which_roll_the_player_parted_from_the_best_other(world, deal):
    deal([(6, 3), (4, 4)], [], [])
    await play(world, world.ada, "9", "8")
    assert parting(await play(world, world.bob, "9", "3 + 5")) == []  # They scored the same.
    assert parting(await play(world, world.cy, "4 + 5")) == [
        "🔀 You and Ada first played differently in round 1, on the roll of 9. "
        "You chose 4 + 5, and they chose 9."
    ]


async def test_the_best_player_is_compared_with_the_next_whose_total_differs(world, deal):
    deal(STUCK_ON_43[0], [(6, 3), (4, 4), (6, 1)], [])
    opening = ["2", "Roll 2 dice", "9"]
    await lose_daily(world, world.mod)
    await play(world, world.cy, *opening, "3 + 5")
    await play(world, world.bob, *opening, "8", "7")
    assert parting(await play(world, world.ada, *opening, "8", "3 + 4")) == [
        "🔀 You and Cy first played differently in round 2, on the roll of 8. "
        "You chose 8, and they chose 3 + 5."
    ]


@pytest.mark.parametrize(("labels", "choice"), [(["Roll 1 die"], "Roll 1 die"), ([], "Give up")])
async def test_a_choice_of_dice_is_told_as_one(world, deal, labels, choice):
    deal(SHUT[0], [], [])
    await play(world, world.ada, *SHUT[1])
    assert parting(await play(world, world.bob, "9", "8", "7", *labels)) == [
        "🔀 You and Ada first played differently in round 1, before roll number 4. "
        f"You chose {choice}, and they chose Roll 2 dice."
    ]


@pytest.mark.parametrize("how", ["excluded", "deleted"])
async def test_nobody_is_compared_with_a_player_who_is_hidden(world, deal, how):
    deal(SHUT[0], [], [])
    await play(world, world.ada, *SHUT[1])
    await play(world, world.bob, "9")
    if how == "excluded":
        await world.slash(world.admin, EXCLUDE, player=world.ada)
    else:
        await world.delete_data(world.ada)
    result = await lose_daily(world, world.cy)
    assert "You and Bob first played differently" in text(result)
    assert "Ada" not in text(result)


async def test_only_someone_who_has_finished_sees_another_players_choice(world, deal):
    deal(SHUT[0], [], [])
    await play(world, world.ada, *SHUT[1])
    table = await world.slash(world.bob, "daily")
    for _ in range(3):
        assert "Ada" not in text(table)
        await world.give_up(world.bob, table)
    assert table.ephemeral
    assert len(parting(table)) == 1
    assert "Ada" not in text(await world.click(world.bob, table, "Share"))


@pytest.mark.parametrize(
    ("perfect", "on_the_result", "is_shared"),
    [
        (136, "🎉 You beat the perfect bot! It always plays the best odds, but scored 136", True),
        (135, "🤖 You matched the perfect bot", False),
        (134, "It scored 134 with the same dice. Lower is better.", False),
    ],
)
async def test_beating_the_perfect_bot_is_said_on_the_result_and_on_the_share(
    world, monkeypatch, perfect, on_the_result, is_shared
):
    monkeypatch.setattr(daily, "perfect_total", lambda _: perfect)
    result = await lose_daily(world, world.ada)
    assert on_the_result in text(result)
    shared = text(await world.click(world.ada, result, "Share"))
    assert ("🎉 That beats the perfect bot!" in shared) == is_shared
    assert (str(perfect) in shared.replace("Ada scored 135", "")) == is_shared


async def test_the_perfect_bot_plays_that_servers_dice_of_that_day(world):
    world.store.secret = b"dice that the bot does not lose on"
    perfect = daily.perfect_total(daily.seed_for(world.store.secret, world.guild.id, TODAY))
    assert f"It scored {perfect} with the same dice." in text(await lose_daily(world, world.ada))


async def test_each_row_of_a_share_has_its_score(world, deal):
    deal(SHUT[0], STUCK_ON_11[0], STUCK_ON_43[0])
    labels = [*SHUT[1], "Roll 2 dice", *STUCK_ON_11[1], "Roll 2 dice", *STUCK_ON_43[1]]
    shared = await world.click(world.ada, await play(world, world.ada, *labels), "Share")
    assert text(shared).splitlines()[1:5] == [
        "## Ada scored 54",
        "🟨🟨🟨🟨🟨🟨🟨🟨🟨 scored 0",
        "🟩🟩🟩🟩🟩🟩⬜⬜⬜ scored 11",
        "🟩⬜⬜⬜⬜⬜⬜⬜⬜ scored 43",
    ]


async def test_it_offers_the_other_game_only_until_that_is_finished(world):
    assert "Puzzle" in buttons(await lose_daily(world, world.ada))
    await world.solve_puzzle(world.ada)
    assert "Puzzle" not in buttons(await world.slash(world.ada, "daily"))
