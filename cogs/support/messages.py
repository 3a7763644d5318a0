"""This module looks after the one public message that shows a table or a party."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Generic, TypeVar

from bot.game.errors import NoSuchGame, translatable
from bot.game.party import Party
from bot.game.table import Table
from bot.ui.layout import View
from bot.ui.notices import link, note_card
from bot.ui.words import say
from cogs.support.app import App
from cogs.support.editor import Edit, RedrawQueue
from cogs.support.reply import Reply

G = TypeVar("G", Table, Party)
Send = Callable[[View], Awaitable[int | None]]

_MADE_PRIVATE = translatable(
    "Only you can see this, so friends cannot join. Discord hides an app's messages where you "
    "lack the **Use External Apps** permission, or cannot post. "
    "An admin can give you that permission, or add the bot to the server."
)


class GameMessages(ABC, Generic[G]):
    """This base class posts a game's message, redraws it, and retires older copies of it.

    A game can be posted again, by `/shutbox board`. Its newest public message is its home, and an
    older copy is turned into a link to that. A subclass says how its sort of game is loaded and
    drawn. Features call `post`, `claim` and `redraw`.
    """

    def __init__(self, app: App, pause: float) -> None:
        self.app = app
        self.editor = app.editor
        self.redraws = RedrawQueue(app.background, pause, "redrawing a card")

    @abstractmethod
    async def post(self, reply: Reply, game: G, /) -> None:
        """Answer with the game in a new message, which becomes its home if it is public."""

    @abstractmethod
    async def _latest(self, game_id: int) -> G:
        """Return the game as it is now."""

    @abstractmethod
    async def _save_home(self, game_id: int, message_id: int | None) -> G:
        """Save a message as the game's home, unless it has a newer one, and return the game.

        None says that the game's post failed.
        """

    @abstractmethod
    async def _show(self, game: G, card_id: int, edit: Edit, /) -> None:
        """Draw the game, and put it on that message."""

    async def claim(self, reply: Reply, game: G) -> G | None:
        """Check that a click was on the game's home, and return the game if so.

        A click on an older copy is answered with a link, and None is returned. A copy that is newer
        than the saved home becomes the home, as the bot must have missed Discord's word that it was
        posted.
        """
        if reply.is_on_a_rival_of(game.message_id):
            game = await self._save_home(game.id, reply.card_id)
            if reply.card_id != game.message_id:
                await reply.edit(self._moved(game))
                return None
        return game

    def redraw(self, game: G) -> None:
        """Redraw a game's home soon, when no click is there to answer."""
        if game.message_id:
            self._redraw(game, game.message_id)

    async def _post(
        self,
        reply: Reply,
        game: G,
        draw: Callable[[Send], Awaitable[int | None]],
        *,
        public: bool = True,
    ) -> G:
        """Answer with the card that `draw` sends, and save that message as the game's home."""
        reply.game_id = game.id
        message_id = None
        try:
            message_id = await draw(partial(reply.send, public=public))
            if message_id and reply.is_original:
                self.editor.tokens[message_id] = reply.interaction
        finally:
            if public:
                game = await self._save_home(game.id, reply.home_after(message_id, game.message_id))
        if reply.was_made_private:
            await reply.send(say(_MADE_PRIVATE))
        return game

    def _redraw(self, game: G, card_id: int) -> None:
        self.redraws.add(card_id, partial(self._edit, game, card_id), game.id)

    async def _edit(self, game: G, card_id: int) -> bool:
        """Redraw the message `card_id`, which is the game's home or else a private card.

        If the game has found a new home meanwhile, the old one becomes a link to it. The result is
        False if there is no way to reach the message.
        """

        async def show(edit: Edit) -> None:
            with suppress(NoSuchGame):
                # The game may have moved on while this edit waited its turn.
                latest = await self._latest(game.id)
                if latest.message_id == game.message_id:
                    await self._show(latest, card_id, edit)
                elif card_id == game.message_id:
                    await edit(self._moved(latest))

        return await self.editor.edit(game.place, card_id, show, public=bool(game.message_id))

    def _moved(self, game: G) -> View:
        """What an older copy of a game's card becomes."""
        with self.app.in_public(game.place.community_id, game.language):
            return note_card(
                "-# " + say("This game has moved. [Go to it]({link})", link=link(game))
            )

    def _retire_old_copy(self, before: G, after: G) -> None:
        """If a game's home has changed, turn the old one into a link. Subclasses add this as a
        watcher.
        """
        if before.message_id != after.message_id:
            self.redraw(before)
