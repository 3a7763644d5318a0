"""`shutbox check --channel`: tries each screen on Discord itself."""

import io
from collections.abc import AsyncIterator
from contextlib import suppress

import discord

from bot.console.samples import Sample, samples
from bot.process.unreachable import UNREACHABLE, describe
from bot.ui.emoji import Art, pictures
from cogs.support.permissions import is_thread

_NOBODY = discord.AllowedMentions.none()
_NO_WAY_IN = {
    10003: "there is no such channel. Copy its link again.",
    50001: "the bot cannot see that channel. Invite it to the server, and give it View Channel there.",
    50008: "that channel takes no messages. Choose a text channel or a thread.",
    50013: "the bot cannot post in that channel. Give it {permission} there.",
    160005: "that thread is locked. Unlock it, or choose another.",
}


async def try_each_screen(client: discord.Client, channel_id: int) -> AsyncIterator[tuple[str, str, bool]]:
    """Post, edit and delete each screen. Gives its name, what happened, and whether all was well.

    A failure of the network is raised.
    """
    channel, art = client.get_partial_messageable(channel_id), Art()
    try:
        uploaded = {emoji.name: str(emoji) for emoji in await client.fetch_application_emojis()}
    except discord.HTTPException as error:
        yield "Tile art", f"could not be listed: {describe(error)}", False
        return
    if uploaded.keys() >= pictures().keys():
        art.use(uploaded)
    else:
        yield "Tile art", "not uploaded yet, so these use plain tiles. Run the bot once to upload it", True
    for sample in samples(art):
        try:
            await _try(channel, sample)
        except discord.HTTPException as error:
            if (code := error.code) == 50013 and sample.picture:
                yield sample.name, "skipped: it needs Attach Files, which the invite does not ask for", True
            elif code in _NO_WAY_IN:
                in_thread = code == 50013 and await _is_thread(client, channel_id)
                permission = "Send Messages" + " in Threads" * in_thread
                yield "Channel", _NO_WAY_IN[code].format(permission=permission), False
                return
            else:
                yield sample.name, f"Discord refused to {error.__notes__[-1]} it: {describe(error)}", False
        else:
            yield sample.name, "posted, edited and deleted", True


async def _is_thread(client: discord.Client, channel_id: int) -> bool:
    with suppress(*UNREACHABLE):
        return is_thread(await client.fetch_channel(channel_id))
    return False


async def _try(channel: discord.PartialMessageable, sample: Sample) -> None:
    def files() -> list[discord.File]:
        return [discord.File(io.BytesIO(sample.picture[1]), sample.picture[0])] if sample.picture else []

    step = "post"
    try:
        message = await channel.send(view=sample.view, files=files(), allowed_mentions=_NOBODY, silent=True)
        try:
            step = "edit"
            await message.edit(view=sample.view, attachments=files(), allowed_mentions=_NOBODY)
            step = "delete"
        finally:
            await message.delete()
    except UNREACHABLE as error:
        error.add_note(step)
        raise
