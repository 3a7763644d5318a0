"""A `Reply` is the answer to one command or click. The gate hands one to each handler."""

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
from bot.ui.words import current, language_for
from cogs.support.failures import Undelivered, delivering

_T = TypeVar("_T")


class Reply:
    """A reply answers one interaction, and says who asked and where.

    Answer with `send` for a new message, or `edit` to change the clicked one. Discord allows only 3
    seconds for an answer, so after 2 the reply acknowledges the interaction by itself, and the real
    answer follows. `public` says whether that "thinking" placeholder should be public.
    """

    def __init__(self, interaction: discord.Interaction, *, public: bool = False) -> None:
        self.interaction = interaction
        self.card_id = interaction.message.id if interaction.message else 0
        """The id of the message that was clicked, or 0 for a command."""
        self.is_card_private = bool(interaction.message and interaction.message.flags.ephemeral)
        # `interaction.response` and its interaction point at each other. Such cycles wait for the
        # garbage collector, and cost 7% of the bot's memory. A test pins this private constructor.
        self._response = discord.InteractionResponse(interaction)
        self.game_id: int | None = None
        """The game that this is about, for the log if anything fails."""
        self._public = public
        self._acknowledging: asyncio.Task[None] | None = None
        self._is_answered = False
        self._has_tried = False
        self._has_edited = False
        self.met_another_copy = False
        """Whether another process with the same token answered first."""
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
        """The id of the server, or outside a server of the chat."""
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
            venue = (
                Venue.SERVER if interaction.client.get_guild(interaction.guild_id) else Venue.GUEST
            )
        return Place(self.community_id, self.channel_id, venue)

    @property
    def is_moderator(self) -> bool:
        return self.interaction.permissions.manage_messages

    @property
    def public_language(self) -> str:
        """The language for a public message that this opens: the server's, or else the user's."""
        guild = self.interaction.guild
        return (guild and declared_language(guild, self.interaction.guild_locale)) or current()

    @property
    def choice(self) -> str:
        """What was picked from a menu."""
        values = self.interaction.data and self.interaction.data.get("values")
        return str(values[0]) if isinstance(values, list) and values else ""

    def home_after(self, sent: int | None, home: int | None) -> int | None:
        """Return the message to save as a game's home, or None to keep the old `home`.

        That is the one just `sent`, unless Discord showed it only to its asker and there is a home
        already.
        """
        return None if self.was_made_private and home else sent

    def is_on_a_rival_of(self, home: int | None) -> bool:
        """Whether the clicked message is not the game's `home`, but another copy that could take
        its place.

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
        """Answer with a new message, private unless `public`, and return its id.

        It mentions nobody, apart from the user whose id is `ping`.
        """
        if not (public or self._has_edited) and self.choice and self.interaction.message:
            await self._put_menu_back(self.interaction.message)
        body: dict[str, Any] = (
            {"content": message} if isinstance(message, str) else {"view": message}
        )
        if ping:
            body["allowed_mentions"] = discord.AllowedMentions(
                everyone=False, roles=False, users=[discord.Object(ping)]
            )
        self.sent_id = await self._send(body, file, public)
        return self.sent_id

    async def _send(
        self, body: dict[str, Any], file: discord.File | None, public: bool
    ) -> int | None:
        files = [file] if file else discord.utils.MISSING
        interaction = self.interaction
        if not await self._is_acknowledged():
            first = self._response.send_message(**body, files=files, ephemeral=not public)
            if sent := await self._answer_first(first):
                self.was_made_private = public and sent.is_ephemeral()
                return sent.message_id
            # discord.py tried again after a 5xx, and its first try had arrived.
            if not self._acknowledging:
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
        """Redraw a menu's message as it was. A client shows what was picked until it is edited."""
        view = View.from_message(card, timeout=None)
        view.stop()
        with suppress(Undelivered):
            await self.edit(view)

    async def conclude(self, sentence: str) -> None:
        """Say privately what was done. After a click, that replaces the card that was clicked."""
        if self.card_id:
            await self.edit(note_card(sentence))
        else:
            await self.send(sentence)

    def expect_public(self) -> None:
        """Say that this click will get a new public message, so its placeholder is public too.

        The alternative is a follow-up, which discord.py's retries could post twice.
        """
        self._public = True

    def acknowledge(self) -> None:
        """Start acknowledging now, as the answer is known to be slow."""
        self._timer.cancel()
        self._acknowledging = self._acknowledging or asyncio.create_task(self._defer())

    async def acknowledged(self) -> None:
        """Acknowledge, and wait until that is done. For a click, no other answer is needed."""
        self.acknowledge()
        await self._is_acknowledged()

    def close(self) -> None:
        self._timer.cancel()

    async def _answer_first(self, call: Awaitable[_T]) -> _T | None:
        """Make the interaction's first response.

        Return None if Discord says that it has had one.
        """
        began = time.monotonic()
        is_first = not self._has_tried
        self._has_tried = True
        try:
            with delivering():
                answer = await call
        except Undelivered as failure:
            if not failure.is_repeat:
                raise
            answer = None
            # After 1 s, the earlier answer may have been discord.py's own first try.
            self.met_another_copy = is_first and time.monotonic() - began < 1
        self._is_answered = True
        if answer is not None:
            self.is_thinking = False
        return answer

    async def _follow_up(
        self, body: dict[str, Any], files: list[discord.File], public: bool
    ) -> int:
        interaction = self.interaction
        was_thinking = self.is_thinking
        if was_thinking and public == self._public:
            filled = await interaction.edit_original_response(**body, attachments=files)
            self.is_thinking = False
            self.was_made_private = public and filled.flags.ephemeral
            return filled.id
        if was_thinking:
            # The placeholder has the wrong audience. Use it up, or the follow-up would fill it.
            await interaction.edit_original_response(content="…")
            self.is_thinking = False
        self.is_original = False
        try:
            return (
                await interaction.followup.send(
                    **body, files=files, ephemeral=not public, wait=True
                )
            ).id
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
        except Undelivered as failure:
            # If it never arrived, the answer itself is tried as the first.
            self._is_answered = failure.is_repeat
            if not failure.may_have_arrived:
                self.is_thinking = False


def new_table(
    reply: Reply, kind: Kind, game: Game, place: Place | None = None, **details: Any
) -> Table:
    """Build a table for `Tables.open`. It takes the interaction's id as its own."""
    reply.game_id = reply.interaction.id
    return Table.at(
        place or reply.place,
        reply.game_id,
        kind,
        game,
        language=reply.public_language,
        is_challenge=bool(challenged(game)),
        **details,
    )


def place_after(reply: Reply, earlier: Place) -> Place:
    """Return the place for a game that follows an earlier one, as a rematch does.

    A click shows that the bot is a guest only if it comes from whoever installed the app. So for
    anyone else's, the earlier game's place is trusted.
    """
    here = reply.place
    return (
        here if reply.interaction.is_guild_integration() or here.venue is Venue.GUEST else earlier
    )


def declared_language(guild: discord.Guild, locale: discord.Locale | None) -> str | None:
    """Return the language that a server has declared, given the locale that Discord gives it.

    Only a Community server can declare one. Discord reports US English for every other.
    """
    return language_for(locale.value) if locale and "COMMUNITY" in guild.features else None
