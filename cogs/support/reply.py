"""The answer to one interaction, which is acknowledged in time even when the work is slow."""

import asyncio
import time
from collections.abc import Awaitable
from contextlib import suppress
from typing import Any, TypeVar

import discord

from bot.game.errors import Refused
from bot.game.game import Game, Seat
from bot.game.lobby import challenged
from bot.game.table import Kind, Place, Table, Venue
from bot.settings import LATE_SECONDS
from bot.ui import refusals
from bot.ui.layout import View
from bot.ui.notices import note_card
from bot.ui.words import current
from cogs.support.failures import Undelivered, delivering

_T = TypeVar("_T")


class Reply:
    """`public` says whether a command expects to answer in the open, should it have to say "thinking"."""

    def __init__(self, interaction: discord.Interaction, *, public: bool = False) -> None:
        self.interaction = interaction
        self.card_id = interaction.message.id if interaction.message else 0
        """The message that was clicked."""
        self.is_card_private = bool(interaction.message and interaction.message.flags.ephemeral)
        # `interaction.response` would tie the two in a cycle, which waits for the garbage collector and
        # costs 7% of the bot's memory. This constructor is undocumented, so a test pins it.
        self._response = discord.InteractionResponse(interaction)
        self.game_id: int | None = None
        """For the log, should anything fail."""
        self._public = public
        self._acknowledging: asyncio.Task[None] | None = None
        self._is_answered = self._has_tried = self._has_edited = False
        self.met_another_copy = False
        """Whether somebody else had answered already."""
        self.is_thinking = False
        """Whether Discord shows a placeholder that has yet to be filled."""
        self.is_original = True
        """Whether the answer is the message that this interaction's token reaches."""
        self.sent_id: int | None = None
        """The last new message of the answer."""
        self.was_made_private = False
        """Whether Discord showed a public answer to its asker alone."""
        self._timer = asyncio.get_running_loop().call_later(LATE_SECONDS, self.acknowledge)

    @property
    def user_id(self) -> int:
        return self.interaction.user.id

    @property
    def seat(self) -> Seat:
        return Seat(self.user_id, self.interaction.user.display_name)

    @property
    def community_id(self) -> int:
        """The community: the server, or else the chat."""
        return self.interaction.guild_id or self.channel_id

    @property
    def channel_id(self) -> int:
        if self.interaction.channel_id is None:
            raise Refused(refusals.SERVERS_ONLY)
        return self.interaction.channel_id

    @property
    def place(self) -> Place:
        interaction = self.interaction
        if interaction.guild_id is None:
            venue = Venue.CHAT if interaction.context.private_channel else Venue.DM
        elif interaction.is_user_integration() and not interaction.is_guild_integration():
            venue = Venue.GUEST
        else:  # a server can install the commands without the bot
            venue = Venue.SERVER if interaction.client.get_guild(interaction.guild_id) else Venue.GUEST
        return Place(self.community_id, self.channel_id, venue)

    @property
    def is_moderator(self) -> bool:
        return self.interaction.permissions.manage_messages

    @property
    def choice(self) -> str:
        """What was picked from a menu."""
        values = self.interaction.data and self.interaction.data.get("values")
        return str(values[0]) if isinstance(values, list) and values else ""

    def home_after(self, sent: int | None, home: int | None) -> int | None:
        """The message just sent, unless only its asker can see it and the game has a home already."""
        return None if self.was_made_private and home else sent

    def is_on_a_rival_of(self, home: int | None) -> bool:
        """Whether the clicked message is not the game's `home`, but another copy that could take its place.

        A copy that only one person can see never replaces a home.
        """
        return self.card_id != home and not (self.is_card_private and home)

    async def send(
        self,
        message: View | str,
        *,
        public: bool = False,
        file: discord.File | None = None,
        ping: int | None = None,
    ) -> int | None:
        """Answer with a new message, and return its id."""
        if not (public or self._has_edited) and self.choice and self.interaction.message:
            await self._put_menu_back(self.interaction.message)
        body: dict[str, Any] = {"content": message} if isinstance(message, str) else {"view": message}
        if ping:
            body["allowed_mentions"] = discord.AllowedMentions(
                everyone=False, roles=False, users=[discord.Object(ping)]
            )
        self.sent_id = await self._send(body, file, public)
        return self.sent_id

    async def _send(self, body: dict[str, Any], file: discord.File | None, public: bool) -> int | None:
        files, interaction = [file] if file else discord.utils.MISSING, self.interaction
        if not await self._is_acknowledged():
            first = self._response.send_message(**body, files=files, ephemeral=not public)
            if sent := await self._answer_first(first):
                self.was_made_private = public and sent.is_ephemeral()
                return sent.message_id
            if not self._acknowledging:  # discord.py tried again after a 5xx, and its first try had arrived
                with delivering():
                    return (await interaction.original_response()).id
            if file:
                file.reset()
        with delivering():
            return await self._follow_up(body, files, public)

    async def edit(self, view: View) -> None:
        """Answer a click by changing the message it was on."""
        self._has_edited = True
        if await self._is_acknowledged() or not await self._answer_first(
            self._response.edit_message(view=view)
        ):
            with delivering():
                await self.interaction.edit_original_response(view=view)

    async def _put_menu_back(self, card: discord.Message) -> None:
        """A client goes on showing what was picked until the message is edited."""
        view = View.from_message(card, timeout=None)
        view.stop()
        with suppress(Undelivered):
            await self.edit(view)

    async def conclude(self, sentence: str) -> None:
        """Say privately what was done: in place of the question, if one was clicked."""
        await (self.edit(note_card(sentence)) if self.card_id else self.send(sentence))

    def expect_public(self) -> None:
        """Should this click be slow, say "thinking" in the open. Unlike a follow-up, that cannot double."""
        self._public = True

    def acknowledge(self) -> None:
        """Acknowledge now, as the answer is known to be slow."""
        self._timer.cancel()
        self._acknowledging = self._acknowledging or asyncio.create_task(self._defer())

    async def acknowledged(self) -> None:
        self.acknowledge()
        await self._is_acknowledged()

    def close(self) -> None:
        self._timer.cancel()

    async def _answer_first(self, call: Awaitable[_T]) -> _T | None:
        """None if Discord already has a first answer, which we did not know had arrived."""
        began, is_first, self._has_tried = time.monotonic(), not self._has_tried, True
        try:
            with delivering():
                answer = await call
        except Undelivered as failure:
            if not failure.is_repeat:
                raise
            answer = None
            self.met_another_copy = is_first and time.monotonic() - began < 1  # discord.py retries after 1 s
        self._is_answered = True
        self.is_thinking &= answer is None
        return answer

    async def _follow_up(self, body: dict[str, Any], files: list[discord.File], public: bool) -> int:
        interaction, was_thinking = self.interaction, self.is_thinking
        if was_thinking and public == self._public:
            filled = await interaction.edit_original_response(**body, attachments=files)
            self.is_thinking, self.was_made_private = False, public and filled.flags.ephemeral
            return filled.id
        if was_thinking:  # a follow-up would fill the placeholder, and who can see that never changes
            await interaction.edit_original_response(content="…")
            self.is_thinking = False
        self.is_original = False
        try:
            return (await interaction.followup.send(**body, files=files, ephemeral=not public, wait=True)).id
        finally:
            if was_thinking:
                with suppress(Undelivered), delivering():
                    await interaction.delete_original_response()

    async def _is_acknowledged(self) -> bool:
        self._timer.cancel()
        if self._acknowledging:
            await self._acknowledging
        return self._is_answered

    async def _defer(self) -> None:
        self._has_tried = True
        self.is_thinking = (
            self._public or self.interaction.type is discord.InteractionType.application_command
        )
        try:
            with delivering():
                await self._response.defer(ephemeral=not self._public, thinking=self.is_thinking)
            self._is_answered = True
        except Undelivered as failure:  # if it never arrived, the answer itself is tried as the first
            self._is_answered = failure.is_repeat
            self.is_thinking &= failure.may_have_arrived


def new_table(reply: Reply, kind: Kind, game: Game, place: Place | None = None, **details: Any) -> Table:
    """It takes the interaction's id, and the language of whoever opens it."""
    reply.game_id = reply.interaction.id
    return Table.at(
        place or reply.place,
        reply.game_id,
        kind,
        game,
        language=current(),
        is_challenge=bool(challenged(game)),
        **details,
    )


def place_after(reply: Reply, earlier: Place) -> Place:
    """The place for a game that follows another. A friend's click may hide that the bot is a guest."""
    here = reply.place
    return here if reply.interaction.is_guild_integration() or here.venue is Venue.GUEST else earlier
