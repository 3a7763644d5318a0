"""What a server's admins see."""

from datetime import datetime
from zoneinfo import ZoneInfo

from discord import ButtonStyle

from bot.game.server import ServerSettings
from bot.storage.erasure import ResetSize
from bot.ui import text
from bot.ui.buttons import Cancel, ConfirmReset
from bot.ui.layout import Accent, View, button, card, lines, rows


def settings_card(settings: ServerSettings, turn_seconds: int, now: float, *, changed: bool) -> View:
    calendar = settings.calendar
    next_daily = calendar.end_of(calendar.daily_at(now))
    return card(
        Accent.FELT if changed else Accent.WOOD,
        lines(
            "### Settings saved" if changed else "### Server settings",
            f"Time zone · **{text.plain(calendar.zone)}**",
            f"-# It is {datetime.fromtimestamp(now, ZoneInfo(calendar.zone)):%H:%M} there. "
            f"The next daily box is {text.relative(next_daily)}.",
            f"Turn time · **{text.duration(turn_seconds)}**",
            f"Default mode · **{settings.mode.name}**",
            f"Turn pings · **{'on' if settings.turn_pings else 'off'}**",
            "-# To change one, pick its option in `/shutbox-admin settings`.",
        ),
    )


def reset_card(amount: ResetSize, player: str | None, confirm: ConfirmReset) -> View:
    whose = f"{text.person(player)}'s results" if player is not None else "this server's results"
    if not amount.players:
        return card(Accent.GREY, lines(f"There is nothing to clear in {whose}."))
    things = [
        text.count(amount.boxes, "box", "boxes"),
        text.count(amount.wins, "win"),
        text.count(amount.dailies, "daily result"),
    ]
    who = f", from {text.count(amount.players, 'player')}" if player is None else ""
    return card(
        Accent.RED,
        lines(
            f"### Clear {whose}?",
            f"This removes {text.listed(things)}{who}, in every mode. Daily streaks go with them.",
            "-# It cannot be undone. Other servers are not affected.",
        ),
        *rows(button("Yes, reset", confirm, ButtonStyle.danger), button("Cancel", Cancel(confirm.owner))),
    )


def reset_done_card() -> View:
    return card(Accent.GREY, lines("### Results cleared", "New games count from here."))
