"""These are the settings that a server's admins can choose."""

from dataclasses import dataclass
from typing import NamedTuple

from bot.game.calendar import Calendar
from bot.game.rules import CLASSIC, Mode

SHORTEST_TURN = 30
LONGEST_TURN = 3600


class DailyPost(NamedTuple):
    """This says where and when a server's daily post goes out."""

    channel_id: int | None = None
    """None while it is off."""
    hour: int = 9
    refused_with: int | None = None
    """Discord's error code, if a lasting refusal has stopped the posts."""
    language: str | None = None
    """That of the admin who turned it on."""
    role_id: int | None = None
    """Pinged with each post."""

    @property
    def is_on(self) -> bool:
        return self.channel_id is not None and self.refused_with is None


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
    """Of public messages. None leaves each to whoever opened it."""
