"""Which daily posts have gone out."""

from datetime import date
from typing import NamedTuple

from bot.game.calendar import DAY_SECONDS
from bot.storage.database import Database
from bot.storage.sql import upsert

_KEPT_POSTS = 8


class SentPost(NamedTuple):
    channel_id: int
    message_id: int | None
    """None if it may not have arrived."""
    role_id: int | None


class DailyPostStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def is_owed(self, guild_id: int, day: date, zone: str, now: float) -> bool:
        """False if that day has had its post, by this calendar or by another."""
        return not await self._database.lookup(
            f"""SELECT 1 FROM daily_posts WHERE guild_id = :guild AND (
                day BETWEEN :day AND date(:day, '+2 days')
                OR (zone != :zone AND abs(at - :now) < {DAY_SECONDS / 2})
            )""",
            {"guild": guild_id, "day": str(day), "zone": zone, "now": now},
        )

    async def record(self, guild_id: int, day: date, zone: str, now: float, post: SentPost) -> None:
        async with self._database.transaction() as db:
            sql = upsert("daily_posts", ("guild_id", "day"), ("zone", "at", *SentPost._fields))
            await db.execute(sql, (guild_id, str(day), zone, now, *post))
            await db.execute(
                f"""DELETE FROM daily_posts WHERE guild_id = :guild AND day NOT IN (
                    SELECT day FROM daily_posts WHERE guild_id = :guild ORDER BY day DESC LIMIT {_KEPT_POSTS}
                )""",
                {"guild": guild_id},
            )

    async def last_sent_at(self, guild_id: int) -> float | None:
        sql = "SELECT max(at) FROM daily_posts WHERE guild_id = ? AND message_id"
        at: float | None = (await self._database.lookup(sql, (guild_id,)))[0][0]
        return at

    async def find(self, guild_id: int, day: date) -> SentPost | None:
        sql = f"SELECT {', '.join(SentPost._fields)} FROM daily_posts WHERE guild_id = ? AND day = ?"
        rows = await self._database.lookup(sql, (guild_id, str(day)))
        return SentPost(*rows[0]) if rows else None
