"""These are the settings that a server's admins can choose."""

from dataclasses import dataclass
from typing import NamedTuple

from bot.game.calendar import Calendar
from bot.game.rules import CLASSIC, Mode

SHORTEST_TURN = 30
LONGEST_TURN = 3600


class DailyPost(NamedTuple):
    """This says where and when a server's daily post goes out."""

    is_on: bool = False
    channel_id: int | None = None
    """It is kept while the post is off. If it is None while the post is on, it was deleted."""
    hour: int = 9
    language: str | None = None
    """The language of the admin who turned it on."""
    role_id: int | None = None
    """The role that is pinged with each post."""

    @property
    def goes_out(self) -> bool:
        return self.is_on and self.channel_id is not None


class PostStatus(NamedTuple):
    """This says when a server's daily post last went out, last failed, and is next due."""

    sent_at: float | None
    failed_at: float | None
    due_at: float


@dataclass(frozen=True, slots=True)
class ServerSettings:
    """These are one server's settings. A DM or a group chat always has the defaults."""

    calendar: Calendar = Calendar()  # noqa: RUF009 - frozen, so safe to share
    turn_seconds: int | None = None
    """None leaves it to the bot's operator."""
    mode: Mode = CLASSIC
    turn_pings: bool = True
    daily_post: DailyPost = DailyPost()  # noqa: RUF009 - a tuple
    language: str | None = None
    """The language of public messages, if an admin has chosen one."""
