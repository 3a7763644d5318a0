import re

from tests.world import STUCK_ON_43, buttons, text


async def test_a_hint_names_the_best_choice_and_what_the_others_cost(world):
    world.dice.load((5, 5), (4, 4), (3, 4))
    practice = await world.slash(world.ada, "practice")
    hint = await world.click(world.ada, practice, "Hint")
    assert hint.id == practice.id
    assert "Best: 1 + 9\n" in text(hint)
    assert "2 + 8 is worse by 1.8\n" in text(hint)
    await world.click(world.ada, practice, "1 + 9", "8", "7")
    assert "Best" not in text(practice)
    assert "Best: Roll 2 dice\n" in text(await world.click(world.ada, practice, "Hint"))


async def test_there_are_no_hints_outside_practice(world):
    for table in (await world.solo(world.ada, ([], [])), await world.slash(world.ada, "daily")):
        _, game, revision, *_ = buttons(table)["Give up"].split(":")
        assert "Best" not in text(await world.press(world.ada, table, f"hint:{game}:{revision}"))


async def test_in_practice_the_card_after_a_costly_flip_says_what_it_added(world):
    world.dice.load((5, 5), (5, 4), (4, 4))
    practice = await world.slash(world.ada, "practice")
    slip = "⚠️ Flipping 4 + 6 was a mistake. With 1 + 9, your score would be 2.5 lower"
    assert slip in text(await world.click(world.ada, practice, "4 + 6"))
    assert "⚠️" not in text(await world.click(world.ada, practice, "9"))


async def test_a_costly_flip_that_ends_a_practice_game_is_on_its_result(world):
    world.dice.load((2, 1), (1, 1))
    result = await world.click(world.ada, await world.slash(world.ada, "practice"), "1 + 2")
    assert "Review" in buttons(result)
    assert re.search(
        r"⚠️ Flipping 1 \+ 2 was a mistake\. With 3, your score would be \d+\.\d lower", text(result)
    )


async def test_a_forced_flip_is_no_mistake(world):
    world.dice.load(*STUCK_ON_43[0])
    assert "⚠️" not in text(
        await world.click(world.ada, await world.slash(world.ada, "practice"), "2")
    )


async def test_a_costly_flip_goes_unremarked_outside_practice(world):
    table = await world.solo(world.ada, ([(2, 1), (6, 6), (1, 1)], ["1 + 2"]))
    assert "⚠️" not in text(table)
    assert "⚠️" not in text(await world.click(world.ada, table, "3 + 4 + 5"))
    assert "Review" in buttons(table)
