from tests.world import raw


def calls(world, method, ending):
    return sum(
        call.method == method and call.path.endswith(ending) for call in world.env.http_requests
    )


async def test_commands_and_art_are_uploaded_once(world):
    await world.restart()
    assert calls(world, "PUT", "/commands") == 1
    assert calls(world, "POST", "/emojis") == 20
    assert "<:tile_12:" in raw(await world.slash(world.ada, "start", mode="twelve"))
    commands = await world.bot.tree.fetch_commands()
    assert sorted(command.name for command in commands) == ["shutbox", "shutbox-admin"]


async def test_commands_that_something_else_removed_come_back(world):
    world.bot.tree.clear_commands(guild=None)
    await world.bot.tree.sync()
    await world.restart()
    assert (await world.slash(world.ada, "help")).ephemeral


async def test_a_failed_sync_is_tried_again(world):
    await world.store.notes.set("commands", "from an older version")
    world.env.inject_error("PUT", "*/commands", status=500)
    await world.restart()
    assert len(world.logged()) == 1
    await world.wait(130)
    assert calls(world, "PUT", "/commands") == 3


async def test_without_all_its_art_the_box_is_unicode(world):
    await (await world.bot.fetch_application_emojis())[0].delete()
    world.env.inject_error("POST", "*/emojis", status=400)
    await world.restart()
    assert len(world.logged()) == 1
    board = raw(await world.slash(world.ada, "start", mode="twelve"))
    assert "<:" not in board
    assert "`11` `12`" in board


async def test_each_number_is_offered_in_its_documented_range(world):
    offered = {
        (command.name, option.name): (option.min_value, option.max_value)
        for group in await world.bot.tree.fetch_commands()
        for command in group.options
        for option in command.options
        if option.max_value is not None
    }
    assert offered == {
        ("start", "rounds"): (1, 10),
        ("party", "rounds"): (1, 10),
        ("party", "minutes"): (1, 24 * 60),
        ("settings", "turn_seconds"): (0, 3600),
        ("settings", "daily_hour"): (0, 23),
    }
