"""Each live card is what a fresh drawing would show."""

import re
from itertools import product
from unittest.mock import AsyncMock, patch

from bot.ui.buttons import Move, StartOver
from cogs.game.cards.turn import Extra
from cogs.party.cards import scoreboard_card
from tools.wire import messages

SEEN = ("content", "label", "custom_id", "style", "disabled", "url", "accent_color", "placeholder")


def looks(components, with_times=True):
    """What a reader sees of a card, a line for each part."""
    lines = [
        repr(
            [part[key] for key in SEEN if part.get(key)]
            + [
                (each["label"], each["value"], bool(each.get("default")))
                for each in part.get("options", [])
            ]
        )
        for part in messages.walk(components)
    ]
    return "\n".join(lines if with_times else [re.sub(r"<t:\d+", "<t:", line) for line in lines])


class CardCheck:
    def __init__(self, club):
        self._club = club
        self._settings = None
        self._erasures = None
        self._put_back = {}
        """By game, its revision or stage at the last outage.

        Until that changes, its times may be old.
        """
        self._excused = {}
        """This is how each card looked when it fell behind for a good reason.

        A change of settings shows only at a card's next edit. So does an erasure, in the tally of
        wins on a rematch.
        """

    def note_outage(self):
        app = self._club.app
        self._put_back |= {table.id: table.revision for table in app.tables.in_play.all()}
        self._put_back |= {
            party.id: party.stage for party in [room.party for room in app.parties._rooms.values()]
        }

    async def check(self):
        club, app = self._club, self._club.app
        settings = club.settings
        erasures = club.world.query("SELECT count(*) FROM erasures")
        if self._settings not in (None, settings):
            self._excused = {card.id: looks(card.components) for card in club.cards()}
        elif self._erasures not in (None, erasures):
            games = [*app.tables.in_play.all(), *(r.party for r in app.parties._rooms.values())]
            rematches = {game.message_id for game in games if game.series_id}
            for card in club.cards():
                if card.id in rematches:
                    self._excused[card.id] = looks(card.components)
        self._settings = settings
        self._erasures = erasures
        for table in app.tables.in_play.all():
            if card := self._settled(table):
                await self._check_table(table, card)
        for party in [room.party for room in app.parties._rooms.values()]:
            if card := self._settled(party):
                _, standings = await app.parties.get(party.id)
                tally = await app.store.parties.tally(party, len(club.people))
                with app.in_public(party.place.community_id, party.language):
                    fresh = scoreboard_card(party, standings, app.art, tally)
                with_times = self._put_back.get(party.id) != party.stage
                shown, due = (
                    looks(card.components, with_times),
                    looks(fresh.to_components(), with_times),
                )
                assert shown == due, f"scoreboard {card.id} is stale:\n{shown}\nshould be\n{due}"

    async def check_private(self, answer):
        """Only a click reaches a private card, so it need be true only as it is answered."""
        moves = [each for each in self._club.meanings(answer) if isinstance(each, Move | StartOver)]
        tables = self._club.app.tables
        table = moves and tables.in_play.by_id.get(moves[0].game)
        was_edited = self._club.env.http_requests[-1].path.endswith("/callback")
        if table and was_edited and not table.kind.is_public:
            await self._check_table(table, answer)

    def _settled(self, game):
        card = self._club.card(game.place.channel_id, game.message_id)
        if (
            card
            and not self._club.is_pending(card.id)
            and self._excused.get(card.id) != looks(card.components)
        ):
            return card
        return None

    async def _check_table(self, table, card):
        app, with_times = self._club.app, self._put_back.get(table.id) != table.revision

        async def drawn(extra=None):
            with self._club.env._bot_scope():
                return looks(
                    (
                        await self._club.messages.drawers[table.kind].card(table, extra)
                    ).to_components(),
                    with_times,
                )

        shown, due = looks(card.components, with_times), await drawn()
        if shown == due:
            return
        # A newcomer's explanations may stay on a card while they learn the game at another table.
        for extra, is_new in product((None, *Extra), (True, False)):
            with patch.object(app.store.games.newcomers, "any_of", AsyncMock(return_value=is_new)):
                if shown == await drawn(extra):
                    return
        raise AssertionError(f"card {card.id} is stale:\n{shown}\nshould be\n{due}")
