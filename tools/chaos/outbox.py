"""The audit of what no click asked for: posts, champions, pings and finales. Each comes once."""

import re
from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from typing import Any, NamedTuple

from tools.chaos import stored
from tools.chaos.club import Club, require
from tools.chaos.dailies import DailyAudit
from tools.chaos.regulars import DailyPlayers, finale_of
from tools.wire.messages import EPHEMERAL, Json, text
from tools.wire.standin import until

_CHAMPION = re.compile(r"👑.* champion of (\w+ \d{4})!\n.*\n🥇 `\s*([\d,]+)")
_ROLE_PING = re.compile(r"<@&\d+>.*/(\d+)")


class Wait(NamedTuple):
    """A relaxed game, at the start of someone's turn."""

    channel: int
    message: int
    turn: int
    user: int


class OutboxAudit:
    def __init__(self, club: Club, *, follows_release: bool = False) -> None:
        """`follows_release` says that an earlier release began the database."""
        self._club, self._discord, self._follows_release = club, club.discord, follows_release
        self._before_restore: set[str] = set()
        self._undone: set[str] = set()
        """The finales of parties whose end a restore has taken back."""
        self._crowned: set[str] = set()
        self._recorded: set[str] = set()
        """The daily posts that the bot knows to have arrived."""

    def start_again(self) -> None:
        self._before_restore = set(self._discord.rest.messages)
        ended = {
            party for (party,) in self._query("SELECT id FROM parties WHERE stage = 'finished'")
        }
        self._undone |= {each["id"] for each in self._finales() if finale_of(each) not in ended}

    def nothing_is_doubled(self, dailies: DailyAudit) -> dict[str, int]:
        """And each champion has the points that a recount gives.

        Returns how many there were of each.
        """
        posts = [
            post for each in self._club.every(DailyPlayers) for post in self._posts(each.channel)
        ]
        crownings = {post["id"]: found for post in posts if (found := _CHAMPION.search(text(post)))}
        self._recorded |= {
            str(post) for (post,) in self._query("SELECT message_id FROM daily_posts")
        }
        # A post that a kill kept the bot from hearing of may not have arrived, so the next names
        # them again.
        last = {found[1]: post for post, found in crownings.items()}
        known = [
            f[1] for post, f in crownings.items() if post in self._recorded or post == last[f[1]]
        ]
        counts = {
            "daily posts": _once("daily post", map(_day_of, posts)),
            "role pings": _once("role ping", self._pinged_posts()),
            "champions": _once("champion's line", known),
            "finales": _once("finale", map(finale_of, self._finales())),
        }
        if again := len(crownings) - len(known):
            counts["champions named again"] = again
        # A later deletion can pass a title on, and corrects only that day's post.
        for post in crownings.keys() - self._before_restore - self._crowned:
            self._crowned.add(post)
            month, shown = crownings[post].groups()
            season = dailies.season(f"{datetime.strptime(f'{month} Z', '%B %Y %z'):%Y-%m}")
            most = max((each.points for each in season.values()), default=0)
            require(shown == f"{most:,}", f"the champion of {month} has {shown} points, not {most}")
        return counts

    async def nothing_is_unsent(self, seconds: float = 90) -> None:
        """Each that is due arrives."""
        try:
            await until(lambda: not self._unsent(), seconds, every=0.1)
        except TimeoutError:
            raise AssertionError(f"never sent: {self._unsent()}") from None

    def waits(self) -> list[Wait]:
        """Each is due a ping."""
        rows = self._query(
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
        """Among the channel's messages, less its first `after`.

        The table may have moved since its ping.
        """
        noted = self._query(f"SELECT ping_id FROM games WHERE message_id = {wait.message}")
        return [
            message
            for message in self._public_in(wait.channel, after)
            if f"<@{wait.user}>" in message["content"]
            and (str(wait.message) in message["content"] or (int(message["id"]),) in noted)
        ]

    def _unsent(self) -> list[str]:
        unsent = [f"the ping for {wait}" for wait in self.waits() if not self.pings_for(wait)]
        today, now = self._discord.today, self._discord.now
        for guild, channel in self._query(
            "SELECT guild_id, daily_channel FROM servers WHERE daily_channel"
        ):
            claims = self._query(
                f"SELECT message_id, role_id FROM daily_posts WHERE guild_id = {guild} AND day = "
                f"'{today}'"
            )
            is_excused = claims and self._follows_release  # which claims a post before it sends
            is_posted = f"{today.day} {today:%b %Y}" in map(_day_of, self._posts(channel))
            if not (is_excused or (claims and is_posted)):
                unsent.append(f"the post for {today}")
            if any(post and role and post not in self._pinged_posts() for post, role in claims):
                unsent.append(f"the role ping for {today}")
        told = set(map(finale_of, self._finales()))
        for (party,) in self._query(
            f"""SELECT id FROM parties
            WHERE stage = 'finished' AND deadline > max(opened_at + 180, {now - 3000})
            AND (SELECT count(*) FROM games
            WHERE party_id = parties.id AND boxes GLOB '[1-6]*') > 1"""
        ):
            if party not in told:
                unsent.append(f"the finale for {party}")
        return unsent

    def _posts(self, channel: int) -> list[Json]:
        return [message for message in self._public_in(channel) if "A new day" in text(message)]

    def _pinged_posts(self) -> list[int]:
        sent = (m for each in self._club.every(DailyPlayers) for m in self._public_in(each.channel))
        return [
            int(found[1]) for message in sent if (found := _ROLE_PING.match(message["content"]))
        ]

    def _finales(self) -> list[Json]:
        channels = self._query("SELECT DISTINCT channel_id FROM parties")
        sent = (message for (channel,) in channels for message in self._public_in(channel))
        return [
            message for message in sent if message["id"] not in self._undone and finale_of(message)
        ]

    def _public_in(self, channel: int, after: int = 0) -> list[Json]:
        rest = self._discord.rest
        kept = filter(None, map(rest.messages.get, rest.posted_in[channel][after:]))
        return [message for message in kept if not message["flags"] & EPHEMERAL]

    def _query(self, sql: str) -> list[Any]:
        return stored.query(self._discord.database, sql)


def _day_of(post: Json) -> str:
    day: str = re.findall(r"(?m)^-# .*?(\d+ \w{3} \d{4})", text(post))[0]
    return day


def _once(what: str, sent: Iterable[object]) -> int:
    times = Counter(sent)
    require(max(times.values(), default=1) == 1, f"a {what} was doubled: {times.most_common(1)}")
    return len(times)
