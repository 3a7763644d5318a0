"""This module saves and loads parties. Their entrants' tables are saved as any others are."""

import asyncio
from collections.abc import Sequence

from bot.game.boards import TIED, BoardRow
from bot.game.game import Rules
from bot.game.party import Entrant, Party, Stage
from bot.game.rules import MODES
from bot.game.table import Place, Venue
from bot.storage import game_rows, ledger
from bot.storage.database import Database, Row
from bot.storage.exclusions import VISIBLE
from bot.storage.game_rows import read_each, set_aside
from bot.storage.sql import KNOW_PLACE, place_row, upsert

_COLUMNS = (
    "id", "guild_id", "channel_id", "venue", "mode", "rounds", "minutes", "opener_id", "deadline",
    "stage",
    "message_id", "uncounted", "language", "opened_at", "series_id", "left_out",
    )  # fmt: skip
_SELECT = f"SELECT {', '.join(_COLUMNS)} FROM parties"
SELECT_UNSHOWN = (
    f"""{_SELECT} WHERE NOT is_shown AND (message_id OR stage NOT IN ('finished', 'stopped'))"""
)


class PartyStore:
    """This reads and writes parties, and reads their entrants and their series of wins."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def save(self, party: Party, wins: Sequence[ledger.Entry] = ()) -> None:
        """Save a party.

        Its wins are saved in the same transaction as its end, so they count once.
        """
        opening = (
            *party.place,
            party.rules.mode.name,
            party.rules.rounds,
            party.minutes,
            party.opener_id,
        )
        state = (party.deadline, party.stage, party.message_id, party.uncounted)
        left_out = None if party.left_out is None else " ".join(map(str, sorted(party.left_out)))
        row = (
            party.id,
            *opening,
            *state,
            party.language,
            party.opened_at,
            party.series_id,
            left_out,
        )
        async with self._database.transaction() as db:
            await db.execute(KNOW_PLACE, place_row(party.place, party.id, party.deadline))
            await db.execute(upsert("parties", _COLUMNS[:1], _COLUMNS[1:]), row)
            await ledger.add(db, list(wins))
            if party.is_over:
                await db.execute("DELETE FROM party_tickets WHERE party_id = ?", (party.id,))

    async def load(self, party_id: int) -> Party | None:
        rows = await self._database.lookup(f"{_SELECT} WHERE id = ?", (party_id,))
        return next(iter(read_each(rows, read_party)[0]), None)

    async def load_unshown(self) -> list[Party]:
        """Read the live parties, and those whose scoreboard does not yet show their end."""
        parties, faults = read_each(await self._database.report(SELECT_UNSHOWN), read_party)
        await set_aside(self._database, "parties", "stage", faults)
        return parties

    async def finished_since(self, at: float) -> list[Party]:
        rows = await self._database.report(
            f"{_SELECT} WHERE stage = 'finished' AND deadline > ?", (at,)
        )
        return read_each(rows, read_party)[0]

    async def tally(self, party: Party, most: int) -> list[BoardRow]:
        """Count the wins in a party and those before it in its series, for the `most` best players.

        If any were tied, a first row with the user id `TIED` counts those.
        """
        if party.series_id is None:
            return []
        rows = await self._database.report(
            f"""SELECT winner AS user_id, ifnull(name, '') AS name, count(*) AS wins FROM (
                SELECT CASE count(*) WHEN 1 THEN min(user_id) ELSE {TIED} END AS winner FROM (
                    SELECT id, party_id FROM games WHERE party_id IN (
                        SELECT id FROM parties WHERE series_id = :series AND id <= :party
                        UNION SELECT :series
                    )
                ) CROSS JOIN results ON game_id = id
                WHERE kind = 'game' AND won AND {VISIBLE} GROUP BY party_id
            ) LEFT JOIN players ON user_id = winner AND guild_id = :guild
            GROUP BY winner ORDER BY winner != {TIED}, wins DESC, winner LIMIT :most""",
            {
                "guild": party.place.community_id,
                "series": party.series_id,
                "party": party.id,
                "most": most,
            },
        )
        return [BoardRow(None, row["user_id"], row["name"], row["wins"], 0) for row in rows]

    async def mark_shown(self, party_id: int) -> None:
        """Note that a party's scoreboard shows its end, so that no later start redraws it."""
        await self._database.write("UPDATE parties SET is_shown = TRUE WHERE id = ?", (party_id,))

    async def entrants(self, party_id: int) -> list[Entrant]:
        rows = await self._database.lookup(
            f"{game_rows.SELECT} WHERE party_id = ? ORDER BY id", (party_id,)
        )
        return await asyncio.to_thread(
            lambda: [*map(Entrant.at, read_each(rows, game_rows.read_table)[0])]
        )

    async def is_used(self, party_id: int, ticket: bytes) -> bool:
        """Whether the player with this ticket has entered the party."""
        sql = "SELECT 1 FROM party_tickets WHERE party_id = ? AND ticket = ?"
        return bool(await self._database.lookup(sql, (party_id, ticket)))


def read_party(rows: list[Row]) -> Party:
    (row,) = map(dict, rows)
    place = Place(row.pop("guild_id"), row.pop("channel_id"), Venue(row.pop("venue")))
    row |= {"stage": Stage(row["stage"]), "uncounted": bool(row["uncounted"])}
    if row["left_out"] is not None:
        row["left_out"] = frozenset(map(int, row["left_out"].split()))
    return Party(place=place, rules=Rules(MODES[row.pop("mode")], row.pop("rounds")), **row)
