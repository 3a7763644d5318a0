"""This module is `Play again`, which opens the next game or takes a seat at the one rematch."""

from contextlib import suppress

from bot.game import lobby
from bot.game.box import Ending
from bot.game.errors import AlreadyStarted, NoSuchGame, Refused
from bot.game.game import Game, Phase
from bot.game.rules import Dice
from bot.game.table import Table
from bot.locks import Locks
from bot.ui.buttons import PlayAgain, TakeSeat
from bot.ui.notices import link
from bot.ui.words import say
from cogs.game.messages import TableCog, TableMessages
from cogs.game.pings import PingsCog
from cogs.support.app import App
from cogs.support.permissions import require_user_may_post
from cogs.support.reply import Reply, new_table, place_after


class RematchesCog(TableCog):
    """This cog opens rematches. A solo game goes on in the same message, and a group gets a new
    one.
    """

    def __init__(self, app: App, messages: TableMessages, pings: PingsCog) -> None:
        super().__init__(app, messages)
        self._pings = pings
        self._series = Locks()

    async def cog_load(self) -> None:
        self.app.gate.route(PlayAgain, self._play_again)
        self.app.gate.route(TakeSeat, lambda reply, button: self._take_a_seat(reply, button.game))
        self.app.tables.watchers.append(self._take_link_down)

    def _take_link_down(self, before: Table, after: Table) -> None:
        """Remove a result's link to its rematch, once that has ended or become a solo game."""

        async def redraw_the_last() -> None:
            with suppress(NoSuchGame):
                last = await self.app.store.records.game_before(after)
                self.messages.redraw(await self.app.tables.get(last))

        was_linked = after.series_id and not (lobby.lone_player(before.game) or before.game.is_over)
        if was_linked and (after.game.is_over or lobby.lone_player(after.game)):
            self.app.background.start(redraw_the_last(), "redrawing a card", after.id)

    async def _play_again(self, reply: Reply, button: PlayAgain) -> None:
        tables = self.app.tables
        messages = self.messages
        old = await tables.get(button.game)
        if await messages.reopen(reply, old):
            return
        is_alone = lobby.played_alone(old.game, reply.user_id)
        is_open_to_all = not old.game.boxes or (old.game.is_group and not old.is_challenge)
        is_onlooker = not is_open_to_all and old.game.seat_of(reply.user_id) is None
        async with self._series.hold(old.series):
            rematch = None if is_onlooker else tables.in_play.rematch_of(old)
            table = rematch or await tables.open(self._next(reply, old, is_alone, is_onlooker))
        reply.game_id = table.id
        if (
            is_alone
            and table.message_id == old.message_id
            and (rematch or not _is_worth_keeping(old))
        ):
            await messages.update(reply, table)
        elif rematch:
            await self._take_a_seat(reply, rematch.id)
        else:
            if table.is_challenge and table.kind.is_slow:
                await self._pings.post_challenge(reply, table, after=old.id)
            else:
                await messages.post(reply, table)
            if not (is_alone or is_onlooker):
                messages.redraw(old)  # to link to the rematch

    def _next(self, reply: Reply, old: Table, is_alone: bool, is_onlooker: bool) -> Table:
        """Build the table that follows `old`. An onlooker's starts a series of its own."""
        game = self.app.tables.kind_of(old).again(old, reply.seat)
        home = old.message_id if is_alone and not _is_worth_keeping(old) else None
        if home is None and old.kind.is_public:
            require_user_may_post(reply.interaction)
        series_id = None if is_onlooker else old.series
        return new_table(
            reply,
            old.kind,
            game,
            place_after(reply, old.place),
            series_id=series_id,
            message_id=home,
        )

    async def _take_a_seat(self, reply: Reply, game_id: int) -> None:
        def sit(game: Game, dice: Dice) -> Game:
            opponent = lobby.challenged(game)
            if opponent and opponent.user_id == reply.user_id:
                return lobby.accept(game, reply.seat, dice)
            is_seated = game.phase is Phase.LOBBY and reply.user_id in game.players
            return game if is_seated else lobby.join(game, reply.seat)

        try:
            table = await self.app.tables.act(game_id, sit)
        except AlreadyStarted:
            rematch = await self.app.tables.get(game_id)
            raise Refused(
                "[The next game]({link}) has already started.", link=link(rematch)
            ) from None
        self.messages.redraw(table)
        await reply.send(say("You have joined the game: {link}", link=link(table)))


def _is_worth_keeping(table: Table) -> bool:
    """Whether a solo result is good enough to stay in the channel when its player plays again."""
    return table.highlight is not None or any(
        box.ending is Ending.SHUT
        for number, seat in enumerate(table.game.seats)
        if not seat.level
        for box in table.game.boxes_of(number)
    )
