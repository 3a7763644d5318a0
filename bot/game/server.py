"""What a server's admins can choose."""

from dataclasses import dataclass

from bot.game.calendar import Calendar
from bot.game.rules import CLASSIC, Mode

SHORTEST_TURN, LONGEST_TURN = 30, 3600


@dataclass(frozen=True, slots=True)
class ServerSettings:
    calendar: Calendar = Calendar()  # noqa: RUF009 - frozen, so safe to share
    turn_seconds: int | None = None
    """None leaves it to the bot's operator."""
    mode: Mode = CLASSIC
    turn_pings: bool = True
