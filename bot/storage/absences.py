"""This module records when the bot was away, so that a day which it missed breaks no streak."""

from collections.abc import Set
from datetime import date

from bot.storage.database import Database
from bot.storage.servers import Servers
from bot.storage.sql import upsert

SHORTEST_SECONDS = 600
"""A shorter gap, such as a restart, is not recorded."""
_ADD = upsert("absences", ["since"], ["until"])


class Absences:
    """This holds the spans of time in which nobody could play."""

    def __init__(self, database: Database, servers: Servers) -> None:
        self._database = database
        self._servers = servers

    async def note_absence(self, since: float, until: float) -> None:
        """Record that the bot was away between these times."""
        await self._database.write(_ADD, (since, until))

    async def note_presence(self, since: float, until: float) -> None:
        """Take a span in which the bot was up out of any absence that covers it.

        Only a wrong clock makes the two overlap. An absence that a fast clock put in the future
        wears away as those days are lived, and a real one loses only what a slow clock relives.
        """
        overlapping = await self._database.lookup(
            "SELECT since, until FROM absences WHERE since < ? AND until > ?", (until, since)
        )
        for start, end in overlapping:
            remains = [(a, b) for a, b in ((start, since), (until, end)) if a < b]
            async with self._database.transaction() as db:
                await db.execute("DELETE FROM absences WHERE since = ?", (start,))
                await db.executemany(_ADD, remains)

    async def excused_days(self, community_id: int) -> Set[date]:
        """Return the days that the bot was mostly away for, or that a change of zone cut short."""
        calendar = self._servers[community_id].calendar
        absences = await self._database.lookup("SELECT since, until FROM absences")
        away = calendar.days_mostly_within((since, until) for since, until in absences)
        cut_short = await self._database.lookup(
            "SELECT day FROM excused_days WHERE guild_id = ?", (community_id,)
        )
        return {date.fromisoformat(day) for (day,) in cut_short}.union(away)
