import discord

from tests.world import STUCK_ON_43, text


async def test_no_button_posts_for_someone_in_a_channel_where_they_cannot(world):
    overwrites = {world.cy: discord.PermissionOverwrite(send_messages=False)}
    news = world.guild.create_text_channel("news", overwrites=overwrites)
    await world.env.settle()
    result = await world.solo(world.ada, STUCK_ON_43, channel=news)
    party = await world.slash(world.ada, "party", news)
    await world.slash(world.mod, "stop", news)
    await world.wait(3)
    shared = await world.click(
        world.ada,
        await world.play_out(world.ada, await world.slash(world.ada, "daily", news)),
        "Share",
    )
    daily = await world.play_out(world.cy, await world.click(world.cy, shared, "Daily box"))
    posted = len(news.history())
    for card, label in [(result, "Play again"), (party, "Play again"), (daily, "Share")]:
        refusal = await world.click(world.cy, card, label)
        assert refusal.ephemeral
        assert "You cannot post" in text(refusal)
    assert len(news.history()) == posted
    assert not (
        await world.click(world.cy, await world.slash(world.cy, "daily"), "Share")
    ).ephemeral
