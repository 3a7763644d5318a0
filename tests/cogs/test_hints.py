from tests.world import buttons, text


async def test_a_hint_names_the_best_choice_and_what_the_others_cost(world):
    world.dice.load((5, 5), (4, 4), (3, 4))
    practice = await world.slash(world.ada, "practice")
    hint = await world.click(world.ada, practice, "Hint")
    assert hint.id == practice.id
    assert all(each in text(hint) for each in ("Best: 1 + 9\n", "2 + 8 adds 1.79 points on average"))
    await world.click(world.ada, practice, "1 + 9", "8", "7")
    assert "Best" not in text(practice)
    assert "Best: Roll 2 dice\n" in text(await world.click(world.ada, practice, "Hint"))


async def test_there_are_no_hints_outside_practice(world):
    for table in (await world.solo(world.ada, ([], [])), await world.slash(world.ada, "daily")):
        _, game, revision, *_ = buttons(table)["Give up"].split(":")
        assert "Best" not in text(await world.press(world.ada, table, f"hint:{game}:{revision}"))
