"""A challenge is refused if its opponent could not answer it."""

from datetime import UTC, datetime

import discord
import pytest
from simcord import interactions

from tests.world import HOUR, buttons, pings, text


@pytest.fixture(autouse=True)
def with_permissions(world, monkeypatch):
    """Discord sends the permissions of a member who is named in an option, and simcord does not."""
    resolve = interactions.resolve_handle

    def as_discord_does(actor, value, resolved, *, channel_id):
        resolve(actor, value, resolved, channel_id=channel_id)
        for user_id, member in resolved.get("members", {}).items():
            allowed = world.env.backend.compute_permissions(
                world.guild.id, int(user_id), channel_id
            )
            member["permissions"] = str(allowed)

    monkeypatch.setattr(interactions, "resolve_handle", as_discord_does)


async def channel_denying(world, user, **denied):
    overwrites = {user: discord.PermissionOverwrite(**denied)}
    channel = world.guild.create_text_channel("staff", overwrites=overwrites)
    await world.env.settle()
    return channel


async def test_someone_who_cannot_see_the_channel_is_not_challenged_there(world):
    channel = await channel_denying(world, world.bob, view_channel=False)
    refusal = await world.slash(world.ada, "start", channel, opponent=world.bob)
    assert refusal.ephemeral
    assert "cannot see this channel" in text(refusal)
    assert channel.history(viewer=world.cy) == []
    assert not (await world.slash(world.cy, "start", channel)).ephemeral


async def test_that_refusal_does_not_use_up_the_hours_ping(world):
    channel = await channel_denying(world, world.bob, view_channel=False)
    await world.slash(world.ada, "start", channel, opponent=world.bob)
    await world.slash(world.ada, "start", opponent=world.bob)
    assert len(pings(world)) == 1


async def test_someone_who_can_only_read_the_channel_can_still_answer(world):
    channel = await channel_denying(world, world.bob, send_messages=False)
    table = await world.slash(world.ada, "start", channel, opponent=world.bob)
    assert "Roll 2 dice" in buttons(await world.click(world.bob, table, "Accept"))


async def test_an_administrator_sees_every_channel(world):
    owner = world.member("Olga", administrator=True)
    channel = await channel_denying(world, owner, view_channel=False)
    assert "Accept" in buttons(await world.slash(world.ada, "start", channel, opponent=owner))


@pytest.mark.parametrize(("ends_in", "is_refused"), [(HOUR, True), (-HOUR, False)])
async def test_someone_on_a_timeout_is_not_challenged_until_it_is_over(world, ends_in, is_refused):
    member = world.env.backend.get_guild(world.guild.id).members[world.bob.id]
    member.timed_out_until = datetime.fromtimestamp(world.now + ends_in, UTC).isoformat()
    answer = await world.slash(world.ada, "start", opponent=world.bob)
    assert answer.ephemeral == is_refused
    assert ("on a timeout" in text(answer)) == is_refused
