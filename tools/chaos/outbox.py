"""The audit of what no click asked for: posts, champions, pings and finales. Each comes once."""

import re
from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from typing import Any, NamedTuple

from tools import recount, stored
from tools.chaos.club import Club, require
from tools.chaos.dailies import DailyAudit, seconds_in
from tools.chaos.regulars import DailyPlayers, Relaxed, Rivals, day_on, finale_of
from tools.wire import player
from tools.wire.messages import EPHEMERAL, Json, buttons, menus, text
from tools.wire.payloads import GUILD
from tools.wire.standin import until

_CHAMPION = re.compile(r"👑.* champions? of (\w+ \d{4})!\n-# \*\*([\d,]+)")
_RESULT = re.compile(r"(player\d+) · (?:scored|took) \*\*([\d:]+)")
_ENDING = re.compile(r"your game of Shut the Box is over.*/(\d+)")
_ROLE_PING = re.compile(r"<@&\d+>.*/(\d+)")
_OWED_A_FINALE = """SELECT id FROM parties WHERE stage = 'finished' AND deadline > opened_at + 180
    AND (SELECT count(*) FROM games WHERE party_id = parties.id AND boxes GLOB '[1-6]*') > 1"""
"""A party is owed a finale if it ran for over three minutes, and two people rolled."""
_OWED_AN_ENDING = """SELECT message_id FROM games
    WHERE kind = 'relaxed' AND phase = 'finished' AND message_id AND deadline > {since}
        AND (SELECT count(*) FROM seats WHERE game_id = id AND user_id AND absence IS NULL) > 1"""
"""When a relaxed game ends, those who were waiting for the last move are owed a ping."""
_ENDING_SECONDS = 86_400
"""The bot gives up on such a ping this long after the game's end."""
_LISTED_ON_A_POST = 10
_FINALE_SECONDS = 3600
"""The bot gives up on a finale this long after the party's end."""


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
        """These finales and pings told of an end that a restore has taken back."""
        self._crowned: set[str] = set()
        self._recorded: set[str] = set()
        """The daily posts that the bot knows to have arrived."""
        self._party_channels: set[int] = set()
        self._endings_from = 0.0
        """The bot need not announce a relaxed game that ended before this time."""

    def note_upgrade(self) -> None:
        """Call this when an earlier release has stopped, as it pinged nobody at a game's end."""
        self._endings_from = self._discord.now

    def start_again(self) -> None:
        self._before_restore = set(self._discord.rest.messages)
        ended = {
            party for (party,) in self._query("SELECT id FROM parties WHERE stage = 'finished'")
        }
        self._undone |= {each["id"] for each in self._finales() if finale_of(each) not in ended}
        over = {
            card for (card,) in self._query("SELECT message_id FROM games WHERE phase = 'finished'")
        }
        self._undone |= {ping for ping, card in self._endings().items() if card not in over}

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
            "daily posts": _once("daily post", map(day_on, posts)),
            "role pings": _once("role ping", self._pinged_posts()),
            "champions": _once("champion's line", known),
            "finales": _once("finale", map(finale_of, self._finales())),
            "pings at a game's end": _once("ping at a game's end", self._endings().values()),
        }
        self._pings_keep_their_mention()
        owed = {party for (party,) in self._query(_OWED_A_FINALE)}
        unowed = set(map(finale_of, self._finales())) - owed
        require(not unowed, f"these parties had a finale, and were owed none: {unowed}")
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

    async def posts_show_the_results(self, dailies: DailyAudit, seconds: float = 60) -> None:
        """Within a minute, today's post lists the best of each game, and nobody else."""
        try:
            await until(lambda: not self._wrong_on_posts(dailies), seconds, every=0.1)
        except TimeoutError:
            raise AssertionError(f"the post is behind: {self._wrong_on_posts(dailies)}") from None

    def _wrong_on_posts(self, dailies: DailyAudit) -> list[str]:
        today = self._discord.today
        results = [
            each
            for each in dailies.results.values()
            if each[:2] == (GUILD, str(today)) and each.user_id > 0
        ]
        due = []
        for kind in recount.DAILY_KINDS:
            best = sorted((each.total, each.user_id) for each in results if each.kind == kind)
            due += [(user, total) for total, user in best[:_LISTED_ON_A_POST]]
        recorded = self._query(f"SELECT message_id FROM daily_posts WHERE day = '{today}'")
        wrong = []
        for post in (self._discord.rest.messages[str(each)] for (each,) in recorded if each):
            rows = _RESULT.findall(text(post).partition("Yesterday's best")[0])
            shown = [(player.user_named(name), seconds_in(figure)) for name, figure in rows]
            if shown != due:
                wrong.append(f"it shows {shown}, not {due}")
        return wrong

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
        """Find the pings for a turn among its channel's messages, less the first `after`.

        A ping links to its table. Only after a restore do the players move a table, and the ping
        that the bot has on record then counts too.
        """
        noted = []
        if self._before_restore:
            noted = self._query(f"SELECT ping_id FROM games WHERE message_id = {wait.message}")
        return [
            message
            for message in self._public_in(wait.channel, after)
            if message["content"].startswith(f"<@{wait.user}>")
            and not _ENDING.search(message["content"])
            and (str(wait.message) in message["content"] or (int(message["id"]),) in noted)
        ]

    def _unsent(self) -> list[str]:
        unsent = [f"the ping for {wait}" for wait in self.waits() if not self.pings_for(wait)]
        posting = self._query("SELECT guild_id, daily_channel FROM servers WHERE daily_channel")
        for guild, channel in posting:
            if missing := self._missing_today(guild, channel):
                unsent.append(f"the {missing} for {self._discord.today}")
        since = max(self._endings_from, self._discord.now - _ENDING_SECONDS)
        announced = set(self._endings().values())
        unsent += [
            f"the last ping for {card}"
            for (card,) in self._query(_OWED_AN_ENDING.format(since=since))
            if card not in announced
        ]
        told = set(map(finale_of, self._finales()))
        recent = f"{_OWED_A_FINALE} AND deadline > {self._discord.now - _FINALE_SECONDS}"
        unsent += [
            f"the finale for {party}" for (party,) in self._query(recent) if party not in told
        ]
        return unsent

    def _missing_today(self, guild: int, channel: int) -> str | None:
        """Say whether a server lacks today's "post" or its "role ping".

        The post that the bot has on record must be the one in the channel.
        """
        today = self._discord.today
        sql = "SELECT message_id, role_id FROM daily_posts WHERE guild_id = ? AND day = ?"
        recorded = stored.query(self._discord.database, sql, guild, str(today))
        if not recorded:
            return "post"
        ((post, role),) = recorded
        if post is None and self._follows_release:
            return None  # Format 2 claimed a post before sending it, and was killed in between.
        if post not in [int(each["id"]) for each in self._posts(channel) if day_on(each) == today]:
            return "post"
        if role and post not in self._pinged_posts():
            return "role ping"
        return None

    def _posts(self, channel: int) -> list[Json]:
        return [message for message in self._public_in(channel) if _is_post(message)]

    def _pinged_posts(self) -> list[int]:
        sent = (m for each in self._club.every(DailyPlayers) for m in self._public_in(each.channel))
        return [
            int(found[1]) for message in sent if (found := _ROLE_PING.match(message["content"]))
        ]

    def _endings(self) -> dict[str, int]:
        """Return, for each ping that tells of a relaxed game's end, the card that it links to."""
        sent = (m for each in self._club.every(Relaxed) for m in self._public_in(each.channel))
        return {
            message["id"]: int(found[1])
            for message in sent
            if message["id"] not in self._undone and (found := _ENDING.search(message["content"]))
        }

    def _pings_keep_their_mention(self) -> None:
        """A ping is edited if its wait ends unanswered. It must still lead its player somewhere."""
        for channel in self._club.every(Rivals):
            for words in (each["content"] for each in self._public_in(channel.channel)):
                is_whole = words.startswith("<@") and "https://" in words
                require(is_whole or not words, f"a ping now says {words!r}")

    def _finales(self) -> list[Json]:
        # The channels are remembered, as a restore can take away all of a channel's parties.
        self._party_channels |= {each for (each,) in self._query("SELECT channel_id FROM parties")}
        sent = (message for each in self._party_channels for message in self._public_in(each))
        return [
            message for message in sent if message["id"] not in self._undone and finale_of(message)
        ]

    def _public_in(self, channel: int, after: int = 0) -> list[Json]:
        rest = self._discord.rest
        kept = filter(None, map(rest.messages.get, rest.posted_in[channel][after:]))
        return [message for message in kept if not message["flags"] & EPHEMERAL]

    def _query(self, sql: str) -> list[Any]:
        return stored.query(self._discord.database, sql)


def _is_post(message: Json) -> bool:
    """Whether a public message is a daily post. Nobody in a fault run shares a result."""
    return "daily" in buttons(message).values() and not menus(message)


def _once(what: str, sent: Iterable[object]) -> int:
    times = Counter(sent)
    require(max(times.values(), default=1) == 1, f"a {what} was doubled: {times.most_common(1)}")
    return len(times)
