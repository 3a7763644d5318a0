"""This module handles every click on a lobby or a turn, in any kind of game but the puzzle."""

from bot.game import exits, lobby, turns
from bot.game.errors import NotHost, NotSeated, NotYourTurn, Refused, UnknownButton
from bot.game.table import PUZZLES, SlotTaken, Table
from bot.tables.tables import Action
from bot.ui import text
from bot.ui.buttons import AskLeave, ConfirmLeave, Hint, Move, Verb
from bot.ui.looks import LOOKS
from bot.ui.names import seat_name
from cogs.game.cards import notices
from cogs.game.cards.lobby import own_game_card
from cogs.game.cards.turn import Extra
from cogs.game.messages import TableCog
from cogs.support.reply import Reply

_SAFE_TO_REPEAT = (Verb.JOIN, Verb.LEAVE, Verb.START, Verb.COME_BACK)
"""These cross other people's clicks all the time, so they work whatever revision was seen."""


class MovesCog(TableCog):
    """This cog turns a button into an action on the table, and answers with the new card."""

    async def cog_load(self) -> None:
        self.app.gate.route(Move, self._move)
        self.app.gate.route(Hint, self._hint)
        self.app.gate.route(AskLeave, self._ask_leave)
        self.app.gate.route(ConfirmLeave, self._leave)

    async def _move(self, reply: Reply, move: Move) -> None:
        tables = self.app.tables
        table = await self._get(move.game)
        if table.kind.is_public:
            if not (claimed := await self.messages.claim(reply, table)):
                return
            table = claimed
        extra = None
        try:
            if move.verb in (Verb.GIVE_UP, Verb.KEEP_PLAYING):
                extra = _ask(table, move, reply.user_id)
            else:
                revision = None if move.verb in _SAFE_TO_REPEAT else move.revision
                table = await tables.act(table.id, self._action(move, reply, table), revision)
        except SlotTaken as taken:
            await reply.send(own_game_card(taken.table, table.id))
            return
        except Refused as refusal:
            table = await tables.get(table.id)
            if _must_be_told(move, table, reply.user_id):
                raise self._in_detail(refusal, move, table, reply.user_id) from None
        await self.messages.update(reply, table, extra)

    async def _hint(self, reply: Reply, button: Hint) -> None:
        table = await self.app.tables.get(button.game)
        if not LOOKS[table.kind].has_hint:
            raise UnknownButton
        if not table.is_as_at(button.revision):
            await self.messages.update(reply, table)
            return
        turns.require_turn(table.game, reply.user_id)
        await self.messages.update(reply, table, Extra.HINT)

    async def _ask_leave(self, reply: Reply, button: AskLeave) -> None:
        table = await self.app.tables.get(button.game)
        if table.game.is_over:
            await self.messages.update(reply, table)
        elif exits.is_playing(table.game, reply.user_id):
            await reply.send(notices.leave_card(table, reply.user_id))
        else:
            raise NotSeated

    async def _leave(self, reply: Reply, button: ConfirmLeave) -> None:
        await self._get(button.game)
        table = await self.app.tables.act(
            button.game, lambda game, _: turns.leave(game, reply.user_id)
        )
        self.messages.redraw(table)
        await reply.conclude(notices.stopped(table, reply.user_id, moderator=reply.is_moderator))

    async def _get(self, game_id: int) -> Table:
        """Return a table, unless it is a puzzle. A move made here could end one unsolved."""
        table = await self.app.tables.get(game_id)
        if table.kind in PUZZLES:
            raise UnknownButton
        return table

    def _in_detail(self, refusal: Refused, move: Move, table: Table, user_id: int) -> Refused:
        seat = table.game.seat_of(user_id)
        if seat is not None and isinstance(refusal, NotYourTurn):
            return Refused(
                "It is not your turn yet. In this game, you are {name}.",
                name=seat_name(table.game, seat),
            )
        if seat is not None and isinstance(refusal, NotHost) and move.verb is Verb.START:
            time = text.relative(self.app.tables.kind_of(table).others_may_start_at(table))
            return Refused(
                "The game is waiting for its host. You can start it yourself {relative_time}.",
                relative_time=time,
            )
        return refusal

    def _action(self, move: Move, reply: Reply, table: Table) -> Action:
        user = reply.user_id
        try:
            match move.verb:
                case Verb.FLIP:
                    tiles = frozenset(map(int, move.detail.split("+")))
                    return lambda game, dice: turns.flip(game, user, tiles, dice)
                case Verb.ROLL:
                    count = int(move.detail)
                    return lambda game, dice: turns.roll(game, user, count, dice)
        except ValueError:
            raise UnknownButton from None
        match move.verb:
            case Verb.START if self.app.clock() >= self.app.tables.kind_of(
                table
            ).others_may_start_at(table):
                return lambda game, dice: lobby.start_without_host(game, user, dice)
            case Verb.START:
                return lambda game, dice: lobby.start(game, user, dice)
            case Verb.JOIN:
                return lambda game, _: lobby.join(game, reply.seat)
            case Verb.ACCEPT:
                return lambda game, dice: lobby.accept(game, reply.seat, dice)
        return lambda game, _: _PLAIN_ACTIONS[move.verb](game, user)


_PLAIN_ACTIONS = {
    Verb.YES_GIVE_UP: turns.give_up,
    Verb.COME_BACK: turns.come_back,
    Verb.LEAVE: lobby.leave,
    Verb.ADD_BOT: lobby.add_bot,
    Verb.DECLINE: lobby.decline,
    Verb.WITHDRAW: lobby.withdraw,
}


def _ask(table: Table, move: Move, user_id: int) -> Extra | None:
    """Return the question to show, if any. It saves nothing, so asking cannot buy more time."""
    if not table.is_as_at(move.revision):
        return None
    turns.require_turn(table.game, user_id)
    return Extra.GIVING_UP if move.verb is Verb.GIVE_UP else None


def _must_be_told(move: Move, table: Table, user_id: int) -> bool:
    """Whether to explain a refusal. On an outdated card, redrawing it is usually the answer."""
    seat = table.game.seat_of(user_id)
    if move.verb is Verb.JOIN and not table.game.is_over and seat is None:
        return True
    if move.verb in _SAFE_TO_REPEAT and (move.verb is not Verb.START or table.game.boxes):
        return table.revision == move.revision
    return table.is_as_at(move.revision)
