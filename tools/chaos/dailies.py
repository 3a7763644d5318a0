"""The audit of daily boxes and puzzles: their results, their points and the standings."""

import re
from datetime import UTC, datetime
from decimal import Decimal

from tools import recount, stored
from tools.chaos.club import Club, require
from tools.chaos.regulars import DailyPlayers
from tools.recount import Daily
from tools.wire import player
from tools.wire.messages import buttons, text
from tools.wire.payloads import ALICE, GUILD
from tools.wire.player import Listed

_FINISHED = """SELECT id, guild_id, day, kind, user_id, boxes, deadline, {started}, {hints}, mode
    FROM games JOIN seats ON game_id = id
    WHERE kind IN ('daily', 'puzzle') AND phase = 'finished'"""


def seconds_in(stopwatch: str) -> int:
    """Read a time such as 1:05. A plain number stays as it is."""
    return sum(int(part) * 60**n for n, part in enumerate(reversed(stopwatch.split(":"))))


class DailyAudit:
    def __init__(self, club: Club) -> None:
        self._club, self._discord, self._database = club, club.discord, club.discord.database
        self.results: dict[int, Daily] = {}
        """By game, from its moves. A deleted player's game goes, and its result must stay."""
        self.after_midnight: set[int] = set()
        """These games were finished in the hour after their day."""
        self._rolls: dict[tuple[int, str], list[list[int]]] = {}
        self._before_restore: set[str] = set()

    def start_again(self) -> None:
        """After a restore. Only the results of deleted players are taken on trust."""
        nameless = (
            "SELECT game_id, guild_id, day, kind, user_id, total FROM dailies WHERE user_id < 0"
        )
        self.results = {
            game: Daily(*rest) for game, *rest in stored.query(self._database, nameless)
        }
        self._before_restore = set(self._discord.rest.messages)

    def note_results(self) -> None:
        version = stored.format_of(self._database)
        sql = _FINISHED.format(
            started="started_at" if version > 2 else 0,
            hints="json_array_length(ifnull(hints, '[]'))" if version > 4 else 0,
        )
        for row in stored.query(self._database, sql):
            game, community, day, kind, user, boxes, ended_at, started_at, hints, mode = row
            if game in self.results:
                continue
            late = ended_at - datetime.fromisoformat(day).replace(tzinfo=UTC).timestamp() - 86_400
            require(late < recount.AFTER_MIDNIGHT_SECONDS, f"game {game} was finished too late")
            if late > 0:
                self.after_midnight.add(game)
            played = [recount.read_box(mode, line) for line in boxes.splitlines()]
            if kind == "puzzle":
                (box,) = played
                require(not box.standing, f"puzzle {game} is finished but not shut: {boxes}")
                first = self._rolls.setdefault((community, day), box.rolls)
                require(box.rolls == first, f"{day} had two puzzles")
                total = max(int(ended_at - started_at), 1) + hints * recount.HINT_SECONDS
            else:
                total = sum(box.score for box in played)
            self.results[game] = Daily(community, day, kind, user, total)

    def check_stored(self, deleted: set[int]) -> None:
        """It holds at any moment, even when a day's close has been cut off."""
        rows = stored.query(
            self._database,
            "SELECT game_id, points, guild_id, day, kind, user_id, total FROM dailies",
        )
        saved = {row[0]: Daily(*row[2:]) for row in rows}
        for game, result in saved.items():
            if (
                result.user_id < 0
                and (known := self.results.get(game))
                and known.user_id in deleted
            ):
                self.results[game] = known._replace(user_id=result.user_id)
        require(
            not (wrong := saved.items() ^ self.results.items()), f"daily results differ: {wrong}"
        )
        unsettled = set(stored.query(self._database, "SELECT guild_id, day FROM unsettled_days"))
        kept = {game: worth for game, worth, *_ in rows if worth}
        for game, worth in recount.earned(self.results).items():
            is_right = kept.get(game) == worth or saved[game][:2] in unsettled
            require(
                is_right, f"daily points differ: {saved[game]} has {kept.get(game)}, not {worth}"
            )
        sql = f"SELECT guild_id, period, user_id, {', '.join(recount.Season._fields)} FROM seasons"
        sums = {(*whose, *season) for whose, season in recount.seasons(self.results, kept).items()}
        require(
            not (odd := sums ^ set(stored.query(self._database, sql))), f"seasons differ: {odd}"
        )

    def check_cards(self) -> None:
        """Each time that a player was shown is the one that counts."""
        messages = self._discord.rest.messages
        for message in map(messages.__getitem__, messages.keys() - self._before_restore):
            share = buttons(message).get("Share", ":0")
            if (result := self.results.get(int(share.split(":")[1]))) and result.kind == "puzzle":
                (shown,) = re.findall(r"Solved in ([\d:]+)", text(message))
                require(seconds_in(shown) == result.total, f"a puzzle shows {shown} for {result}")

    async def check_standings(self) -> None:
        """Asking for stats closes every day that is over."""
        today = self._discord.today
        month, week = recount.periods(today)
        last_month, last_week = recount.past_periods(today)
        for channel in self._club.every(DailyPlayers):
            await channel.slash(ALICE, "shutbox stats")
            left = stored.query(
                self._database, f"SELECT day FROM unsettled_days WHERE day < '{today}'"
            )
            require(not left, f"never closed: {left}")
            for period, key in {
                "this_week": week,
                "last_week": last_week,
                "this_month": month,
                "last_month": last_month,
            }.items():
                expected = {u: Listed(Decimal(s.points), 0) for u, s in self.season(key).items()}
                for board in ("standings", "daily"):
                    listed = await player.whole_board(
                        self._discord, channel.channel, board=board, period=period
                    )
                    require(
                        listed == expected, f"{board} for {period} shows {listed}, not {expected}"
                    )
            await self._check_titles(channel.channel)

    async def _check_titles(self, channel: int) -> None:
        """The standings of all time count the weeks and the months that each player has won."""
        titles = recount.titles(self.results, GUILD, self._discord.today)
        expected = {}
        for user, won in titles.items():
            first, second, *_ = [*filter(None, won), 0]  # A count of 0 is left out.
            expected[user] = Listed(Decimal(first), second)
        listed = await player.whole_board(
            self._discord, channel, board="standings", period="all_time"
        )
        require(listed == expected, f"standings for all time shows {listed}, not {expected}")

    def season(self, period: str) -> dict[int, recount.Season]:
        """Return each player's season in the server that has the daily post."""
        return recount.standings(self.results, GUILD, period)
