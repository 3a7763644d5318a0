"""Looks each second for players who are due a ping."""

from cogs.support.app import AppCog


class PingsCog(AppCog):
    async def cog_load(self) -> None:
        self.every(1, self.app.pings.tick, "looking for players to ping")
