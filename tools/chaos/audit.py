"""Compares the database with what players were shown."""

import asyncio
import re
import time
from collections import Counter
from datetime import UTC, datetime
from decimal import ROUND_HALF_UP, Decimal
from typing import Any, NamedTuple

from tools.chaos import stored
from tools.chaos.club import Club, require
from tools.chaos.regulars import Confirmation, DailyPlayers, Leavers, Regulars, Resetters, move_on
from tools.chaos.stored import Recount
from tools.wire import player
from tools.wire.messages import EPHEMERAL, Json, buttons, text
from tools.wire.payloads import ALICE
from tools.wire.standin import answer, until

_COLUMNS = ("boxes", "points", "shuts", "given_away", "games", "wins")
_BOARDS = {
    "average": ("points", 1),
    "skill": ("given_away", 1000),
    "wins": ("wins", 0),
    "shuts": ("shuts", 0),
}


class Wait(NamedTuple):
    """A relaxed game, at the start of someone's turn."""

    channel: int
    message: int
    turn: int
    user: int


class Audit:
    def __init__(self, club: Club, *, follows_release: bool = False) -> None:
        """`follows_release` says that an earlier release began the database."""
        self._club, self._discord, self._follows_release = club, club.discord, follows_release
        self._moves: dict[int, str] = {}
        self._recorded: set[int] = set()
        """The cards on which a deletion or a reset was recorded."""
        self._checked: dict[str, Json] = {}

    def query(self, sql: str) -> list[Any]:
        return stored.query(self._discord.database, sql)

    def moves(self) -> None:
        """Nothing shown is lost, no click counted twice, and no saved move has changed."""
        saved = {row[0]: row[1:] for row in self.query("SELECT id, revision, phase, boxes FROM games")}
        for game, moves in self._moves.items():
            _, phase, boxes = saved[game]
            kept = moves.rpartition("\n")[0] if phase == "stopped" else moves  # a stop drops the box in play
            require(boxes.startswith(kept), f"game {game} no longer begins {kept!r}")
        if any(channel.confirmed for channel in self._club.channels):
            self._recorded |= {card for (card,) in self.query("SELECT card_id FROM erasures")}
        for channel in self._club.channels:
            for game, clicked in channel.clicked.items():
                revision, phase, boxes = saved.get(game, (0, "closed", ""))  # the upkeep clears those away
                most = 1 + len(clicked) + channel.outside_changes + (phase == "closed")
                require(revision <= most, f"game {game} moved twice on one position")
                if boxes:
                    self._moves[game] = boxes.rsplit("|", 2)[0]
                else:
                    self._moves.pop(game, None)
        for message in self._discord.rest.messages.values():
            if self._checked.get(message["id"]) is not message:
                self._checked[message["id"]] = message
                _check_card(message, saved)

    def screens_are_current(self) -> None:
        """Every public table shows exactly its saved position."""
        saved = dict(self.query("SELECT id, revision FROM games"))
        public = [each for each in self._discord.rest.messages.values() if not each["flags"] & EPHEMERAL]
        for game, revision in filter(None, map(move_on, public)):
            require(saved[game] == revision, f"game {game} shows revision {revision}, not {saved[game]}")

    async def all(self, *, of_each: bool = False) -> str:
        """Finish every game, check everything, and say how much was played. `of_each` allows no zero."""
        await self.nothing_is_unsent()
        await asyncio.gather(*map(self._finish, self._club.channels))
        await until(lambda: not self.query("SELECT 1 FROM erasures WHERE done_at IS NULL"))
        self.moves()
        require(self.query("PRAGMA integrity_check") == [("ok",)], "the integrity check failed")
        recount, resets = Recount(self._discord.database), self._resets()
        tally = recount.tally({community: max(ids, default=0) for community, ids in resets.items()})
        self._check_totals(tally)
        require(set(self.query("SELECT game_id, total FROM dailies")) == recount.dailies(), "dailies differ")
        for community, channel in {each.guild or each.channel: each for each in self._club.channels}.items():
            await self._check_boards(channel, {u: own for (c, u), own in tally.items() if c == community})
        require(not self._discord.rest.faults, self._discord.rest.faults)
        require("Traceback" not in self._discord.log, self._discord.log.partition("Traceback")[2][:3000])
        counts = {
            "games": len(recount.games),
            "counted boxes": sum(own["boxes"] for own in tally.values()),
            "parties": self.check_parties(recount),
            "daily posts": self._check_posts(),
            "deletions": self._check_deletions(),
            "resets": sum(map(len, resets.values())),
        }
        require(
            all(counts.values()) if of_each else counts["counted boxes"], f"too little happened: {counts}"
        )
        return ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)

    async def nothing_is_unsent(self, seconds: float = 90) -> None:
        """Each ping and post that is due arrives, but for a post that cannot be known not to have."""
        try:
            await until(lambda: not self._unsent(), seconds, every=0.1)
        except TimeoutError:
            raise AssertionError(f"never sent: {self._unsent()}") from None

    def waits(self) -> list[Wait]:
        """Each is due a ping."""
        rows = self.query(
            """SELECT channel_id, message_id, boxes, number, user_id,
                (SELECT count(*) FROM seats WHERE game_id = id)
            FROM games JOIN seats ON game_id = id
            WHERE kind = 'relaxed' AND phase = 'playing' AND message_id AND user_id"""
        )
        waits = []
        for channel, message, boxes, seat, user, seats in rows:
            *before, last = boxes.splitlines()
            if seats > 1 and seat == len(before) % seats and last.startswith("|"):
                waits.append(Wait(channel, message, len(before), user))
        return waits

    def pings_for(self, wait: Wait, after: int = 0) -> list[Json]:
        """Among the channel's messages, less its first `after`."""
        return [
            message
            for message in self._public_in(wait.channel, after)
            if f"<@{wait.user}>" in message["content"] and str(wait.message) in message["content"]
        ]

    def _public_in(self, channel: int, after: int = 0) -> list[Json]:
        rest = self._discord.rest
        kept = filter(None, map(rest.messages.get, rest.posted_in[channel][after:]))
        return [message for message in kept if not message["flags"] & EPHEMERAL]

    def _days_posted(self, channel: int) -> list[str]:
        posts = [message for message in self._public_in(channel) if "Play" in buttons(message)]
        return [re.findall(r"\d+ \w{3} \d{4}", text(post))[0] for post in posts]

    def _unsent(self) -> list[str]:
        unsent = [f"the ping for {wait}" for wait in self.waits() if not self.pings_for(wait)]
        now = time.time() + self._discord.skew
        today = datetime.fromtimestamp(now, UTC).date()
        for guild, channel in self.query("SELECT guild_id, daily_channel FROM servers WHERE daily_channel"):
            tries = self.query(f"SELECT unsure_since FROM outbox WHERE key = 'post:{guild}:{today}'")
            is_dropped = any(since and since < now - 120 for (since,) in tries)
            if self._follows_release and not tries:  # that claims a post first, and may die before it sends
                claims = self.query(f"SELECT 1 FROM daily_posts WHERE guild_id = {guild} AND day = '{today}'")
                is_dropped = bool(claims)
            if not (is_dropped or f"{today.day} {today:%b %Y}" in self._days_posted(channel)):
                unsent.append(f"the post for {today}")
        return unsent

    def check_parties(self, recount: Recount) -> int:
        """Nobody entered twice, and each scoreboard names the winners that the stored moves give."""
        twice = """SELECT 1 FROM games JOIN seats ON game_id = id
            WHERE party_id AND user_id GROUP BY party_id, user_id HAVING count(*) > 1"""
        require(not self.query(twice), "somebody entered a party twice")
        for party, message in self.query("SELECT id, message_id FROM parties WHERE stage = 'finished'"):
            shown = "".join(re.findall("🏆.*", text(self._discord.rest.messages[str(message)])))
            named = {player.user_named(name) for name in re.findall(r"player\d+", shown)}
            winners = recount.winners(party)
            require(named <= winners and len(named) >= min(len(winners), 4), f"party {party} ends {shown!r}")
        return len(recount.parties)

    async def _finish(self, channel: Regulars) -> None:
        """Play on until the channel has nothing left in play, which fails if anything is stuck."""
        here = f"channel_id = {channel.channel} AND message_id"
        live = f"""SELECT 1 FROM games WHERE phase IN ('lobby', 'playing') AND {here}
            UNION SELECT 1 FROM parties WHERE stage NOT IN ('finished', 'stopped') AND {here}"""
        channel.is_closing_time = True
        for _ in range(500):
            if channel.is_between_games and not self.query(live):
                return
            await channel.step()
        raise AssertionError(f"{type(channel).__name__} are stuck on {channel.card()}")

    def _check_totals(self, tally: dict[tuple[int, int], Counter[str]]) -> None:
        expected = {(*who, *(own[column] for column in _COLUMNS)) for who, own in tally.items()}
        totals = f"SELECT guild_id, user_id, {', '.join(_COLUMNS)} FROM totals WHERE period = "
        require(not (wrong := set(self.query(f"{totals} 'all'")) ^ expected), f"totals differ: {wrong}")
        sums = """total(kind = 'box'), total(score), total(score = 0), total(given_away),
            total(kind = 'game'), total(won)"""
        for period in ("substr(day, 1, 7)", "date(day, '-6 days', 'weekday 1')"):
            latest = f"(SELECT max({period}) FROM results)"
            results = f"SELECT guild_id, user_id, {sums} FROM results WHERE day >= {latest} GROUP BY 1, 2"
            require(set(self.query(totals + latest)) == set(self.query(results)), "a season's totals differ")

    async def _check_boards(self, channel: Regulars, tally: dict[int, Counter[str]]) -> None:
        for board, (column, unit) in _BOARDS.items():
            page = answer(await channel.slash(ALICE, "shutbox leaderboard", board=board))
            listed = player.board(page)
            while "Next" in buttons(page):
                page = answer(await self._discord.click(ALICE, page, "Next"))
                listed |= player.board(page)
            expected = {
                user: (
                    _hundredths(own[column], own["boxes"] * unit) if unit else own[column],
                    own["games" if board == "wins" else "boxes"],
                )
                for user, own in tally.items()
                if own["boxes" if unit else column]
            }
            require(listed == expected, f"the {board} board shows {listed}, and a recount gives {expected}")

    def _check_posts(self) -> int:
        days = Counter[str]()
        for channel in self._club.every(DailyPlayers):
            days.update(self._days_posted(channel.channel))
        require(max(days.values(), default=1) == 1, f"a daily post was doubled: {days.most_common(1)}")
        return len(days)

    def _check_deletions(self) -> int:
        deleted = [each.user for channel in self._club.every(Leavers) for each in self._carried_out(channel)]
        for table in ("seats", "players", "results", "totals"):
            left = {user for (user,) in self.query(f"SELECT DISTINCT user_id FROM {table}")} & set(deleted)
            require(not left, f"{table} still holds {left}")
        return len(deleted)

    def _resets(self) -> dict[int, list[int]]:
        """The click on each `Yes, reset` that took effect, by server."""
        return {c.guild: [each.click for each in self._carried_out(c)] for c in self._club.every(Resetters)}

    def _carried_out(self, channel: Regulars) -> list[Confirmation]:
        """One that was cut off may or may not have been recorded. One that was answered must have been."""
        for each in channel.confirmed:
            shown = text(self._discord.rest.messages[str(each.card)])
            is_promised = "is deleted" in shown or "Results cleared" in shown
            require(each.card in self._recorded or not is_promised, f"no record of {shown!r}")
        return [each for each in channel.confirmed if each.card in self._recorded]


def _check_card(message: Json, saved: dict[int, Any]) -> None:
    if (review := buttons(message).get("Review", "")).startswith("review:"):
        game = int(review.split(":")[1])
        require(saved[game][1] not in ("lobby", "playing"), f"game {game} lost its ending")
    elif move := move_on(message):
        revision, _, boxes = saved[move[0]]
        require(revision >= move[1], f"game {move[0]} lost a move that was shown")
        if revision == move[1] and player.flips(message):
            line = boxes.splitlines()[-1]
            roll = tuple(map(int, line.split("|")[0].split()[-1].split("+")))
            shown = (player.standing(message), player.roll(message))
            require(shown == (stored.standing(line), roll), f"game {move[0]} shows {shown}, not {line}")


def _hundredths(amount: int, out_of: int) -> Decimal:
    return (Decimal(amount) / out_of).quantize(Decimal("0.01"), ROUND_HALF_UP)
