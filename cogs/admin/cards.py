"""What a server's admins see."""

from collections.abc import Sequence
from datetime import datetime
from zoneinfo import ZoneInfo

from bot.game.server import DailyPost, PostStatus, ServerSettings
from bot.storage.erasure import ResetSize
from bot.ui import modes, text
from bot.ui.buttons import ConfirmReset
from bot.ui.layout import Accent, View, card, lines
from bot.ui.names import person, plain, told_apart
from bot.ui.notices import note_card, question_card
from bot.ui.picker import AUTO_LANGUAGE
from bot.ui.words import language_names, plural, say

_MOST_LISTED = 40


def settings_card(
    settings: ServerSettings,
    turn_seconds: int,
    now: float,
    *,
    changed: bool,
    posts: PostStatus | None = None,
    can_mention: bool = True,
    solo_seconds: int | None = None,
) -> View:
    calendar = settings.calendar
    next_daily = text.moment(calendar.end_of(calendar.date_at(now)))
    there = datetime.fromtimestamp(now, ZoneInfo(calendar.zone))
    local = f"{there:%H:%M}"
    offset = f"UTC{int(f'{there:%z}') // 100:+}"
    return card(
        Accent.FELT if changed else Accent.WOOD,
        lines(
            f"### {say('Settings saved') if changed else say('Server settings')}",
            say("Time zone · **{zone}**", zone=f"`{calendar.zone}`"),
            text.small(
                say("It is {clock} there. Next daily box: {time}", clock=local, time=next_daily)
            ),
            text.small(
                say(
                    "This is {offset} all year. Name a city to follow its summer time.",
                    offset=offset,
                )
            )
            if calendar.zone.startswith("Etc/GMT")
            else None,
            say("Turn time · **{duration}**", duration=text.duration(turn_seconds)),
            text.small(say("In a solo game: {duration}", duration=text.duration(solo_seconds)))
            if solo_seconds and solo_seconds != turn_seconds
            else None,
            say("Default mode · **{mode}**", mode=modes.name(settings.mode)),
            say("Turn pings · **on**") if settings.turn_pings else say("Turn pings · **off**"),
            *_daily_post(settings.daily_post),
            *map(text.small, _post_status(posts, settings.daily_post) if posts else ()),
            *_daily_role(settings.daily_post, can_mention),
            say(
                "Language · **{language}**",
                language=language_names().get(settings.language or "") or say(AUTO_LANGUAGE),
            ),
            text.small(say("To change one, pick its option in `/shutbox-admin settings`.")),
        ),
    )


def _daily_post(post: DailyPost) -> list[str | None]:
    hour = f"{post.hour:02}:00"
    if not post.is_on:
        return [
            say("Daily post · **off**"),
            text.small(say("Once on, it goes out at {clock}.", clock=hour)),
        ]
    if post.channel_id is None:
        return [say("⚠️ Daily post: **its channel has been deleted**")]
    return [
        say("Daily post · **{clock}** in {channel}", clock=hour, channel=f"<#{post.channel_id}>")
    ]


def _daily_role(post: DailyPost, can_mention: bool) -> list[str | None]:
    if post.role_id is None:
        return [say("Daily ping · **off**")]
    warning = say(
        "⚠️ The bot cannot mention this role, so nobody will be notified. "
        "In the role's settings, allow anyone to mention it."
    )
    return [
        say("Daily ping · {role}", role=f"<@&{post.role_id}>"),
        None if can_mention else warning,
        None if post.is_on else text.small(say("It is pinged only while the daily post is on.")),
    ]


def _post_status(status: PostStatus, post: DailyPost) -> list[str | None]:
    if not post.goes_out:
        return []
    sent_at, failed_at, due_at = status
    if failed_at and failed_at > (sent_at or 0):
        last = say("The last post failed {time}.", time=text.relative(failed_at))
    else:
        last = say("The last post went out {time}.", time=text.relative(sent_at)) if sent_at else ""
    return [last, say("Next one: {time}", time=text.moment(due_at)) if post.is_on else None]


def exclusions_card(
    excluded: Sequence[tuple[int | None, str]],
    changed: str | None,
    *,
    undone: bool,
    was_excluded: bool = True,
) -> View:
    """`changed` is the name of the player just excluded or brought back."""
    said = None
    if changed is not None and undone and not was_excluded:
        said = say("{name} was not excluded, so nothing has changed.", name=person(changed))
    elif changed is not None and undone:
        said = say("{name} is back on the boards, with every result.", name=person(changed))
    elif changed is not None:
        said = say(
            "{name} is hidden from the boards and the daily post, and can still play.",
            name=person(changed),
        )
    listed = [f"• {plain(name)}" for name in told_apart(excluded[:_MOST_LISTED])]
    if (rest := len(excluded) - _MOST_LISTED) > 0:
        listed.append("• " + plural("{n} other", "{n} others", rest))
    return card(
        Accent.WOOD,
        lines(
            said,
            text.small(_recounted())
            if changed is not None and (was_excluded or not undone)
            else None,
            f"### {say('Excluded players')}",
            *listed or [say("Nobody is excluded.")],
            text.small(say("To bring one back, use `/shutbox-admin exclude` with `undo`."))
            if listed
            else None,
        ),
    )


def reset_card(amount: ResetSize, player: str | None, confirm: ConfirmReset) -> View:
    if not any(amount):
        return note_card(say("There is nothing to clear."))
    if player is None:
        title = say("Clear this server's results?")
    else:
        title = say("Clear {name}'s results?", name=person(player))
    return question_card(
        confirm.owner,
        say("Yes, reset"),
        confirm,
        title,
        say("This removes them in every mode, with their daily streaks:"),
        "• " + plural("{n} player", "{n} players", amount.players) if player is None else None,
        "• " + plural("{n} turn", "{n} turns", amount.boxes),
        "• " + plural("{n} win", "{n} wins", amount.wins),
        "• " + plural("{n} daily result", "{n} daily results", amount.dailies),
        None if player is None else _recounted(),
        say("Every month's standings and titles go too.") if player is None else None,
        text.small(
            say("It cannot be undone. Games now in play go on, but stay off the leaderboards.")
        ),
    )


def reset_done_card() -> View:
    return note_card(f"### {say('Results cleared')}", say("New games count from here."))


def _recounted() -> str:
    return say("Everyone's daily points and titles are recounted.")
