"""What a server's admins see."""

from datetime import datetime
from zoneinfo import ZoneInfo

from discord import ButtonStyle

from bot.game.server import ServerSettings
from bot.storage.erasure import ResetSize
from bot.ui import _modes, text
from bot.ui._words import plural, say
from bot.ui.buttons import Cancel, ConfirmReset
from bot.ui.layout import Accent, View, button, card, lines, rows
from bot.ui.notices import note_card


def settings_card(settings: ServerSettings, turn_seconds: int, now: float, *, changed: bool) -> View:
    calendar = settings.calendar
    next_daily = text.relative(calendar.end_of(calendar.daily_at(now)))
    local = f"{datetime.fromtimestamp(now, ZoneInfo(calendar.zone)):%H:%M}"
    return card(
        Accent.FELT if changed else Accent.WOOD,
        lines(
            f"### {say('Settings saved') if changed else say('Server settings')}",
            say("Time zone · **{zone}**", zone=f"`{calendar.zone}`"),
            text.small(
                say("It is {clock} there. The next daily box is {time}.", clock=local, time=next_daily)
            ),
            say("Turn time · **{duration}**", duration=text.duration(turn_seconds)),
            say("Default mode · **{mode}**", mode=_modes.name(settings.mode)),
            say("Turn pings · **on**") if settings.turn_pings else say("Turn pings · **off**"),
            text.small(say("To change one, pick its option in `/shutbox-admin settings`.")),
        ),
    )


def reset_card(amount: ResetSize, player: str | None, confirm: ConfirmReset) -> View:
    if not amount.players:
        return note_card(say("There is nothing to clear."))
    if player is None:
        title = say("Clear this server's results?")
    else:
        title = say("Clear {name}'s results?", name=text.person(player))
    return card(
        Accent.RED,
        lines(
            f"### {title}",
            say("This removes them in every mode, with their daily streaks:"),
            "- " + plural("{n} player", "{n} players", amount.players) if player is None else None,
            "- " + plural("{n} box", "{n} boxes", amount.boxes),
            "- " + plural("{n} win", "{n} wins", amount.wins),
            "- " + plural("{n} daily result", "{n} daily results", amount.dailies),
            text.small(say("It cannot be undone. Games now in play go on, and count nowhere.")),
        ),
        *rows(
            button(say("Cancel"), Cancel(confirm.owner)),
            button(say("Yes, reset"), confirm, ButtonStyle.danger),
        ),
    )


def reset_done_card() -> View:
    return note_card(f"### {say('Results cleared')}", say("New games count from here."))
