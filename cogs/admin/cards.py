"""These are the cards that a server's admins see."""

from collections.abc import Sequence
from datetime import datetime
from zoneinfo import ZoneInfo

from bot.game.calendar import Calendar
from bot.game.server import DailyPost, PostStatus, ServerSettings
from bot.storage.erasure import ResetSize
from bot.ui import modes, text
from bot.ui.buttons import ConfirmReset, PostHere
from bot.ui.layout import Accent, Button, View, button, card, lines, rows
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
    missing_permissions: str = "",
    solo_seconds: int | None = None,
) -> View:
    """Draw a server's settings. `missing_permissions` names what the daily post lacks."""
    post = settings.daily_post
    solo = None
    if solo_seconds and solo_seconds != turn_seconds:
        solo = say("Someone playing alone gets {duration}.", duration=text.duration(solo_seconds))
    language = language_names().get(settings.language or "")
    automatic = say(
        "Games are in the language of whoever starts them. "
        "If this server has Discord's Community feature on, they are in the server's language."
    )
    return card(
        Accent.FELT if changed else Accent.WOOD,
        lines(
            f"### {say('Settings saved') if changed else say('Server settings')}",
            *_time_zone(settings.calendar, now),
            say("Time for each move: **{duration}**", duration=text.duration(turn_seconds)),
            text.small(solo),
            say("Default mode: **{mode}**", mode=modes.name(settings.mode)),
            say("Ping players on their turn: **on**")
            if settings.turn_pings
            else say("Ping players on their turn: **off**"),
            say("Language: **{language}**", language=language or say(AUTO_LANGUAGE)),
            None if language else text.small(automatic),
            *_daily_post(post, missing_permissions),
            *map(text.small, _post_status(posts) if posts and post.goes_out else ()),
            *_daily_role(post, can_mention),
        ),
        lines(
            text.small(
                say(
                    "To change a setting, use this command with an option, as in `/shutbox-admin "
                    "settings timezone:London`."
                )
            )
        ),
        *([] if post.goes_out else rows(post_here_button())),
    )


def post_here_button() -> Button:
    return button(say("Post here daily"), PostHere())


def post_is_on_card(settings: ServerSettings, status: PostStatus, now: float) -> View:
    """Draw the answer to `Post here daily`."""
    calendar = settings.calendar
    if status.due_at <= now + 1:
        first = say("Today's post is on its way.")
    else:
        first = say(
            "The next post is due on {date_and_time}.", date_and_time=text.moment(status.due_at)
        )
    return card(
        Accent.FELT,
        lines(
            f"### {say('The daily post is on')}",
            say(
                "It goes out in this channel every day at {hour}, and shows who has played.",
                hour=f"{settings.daily_post.hour:02}:00 `{calendar.zone}`",
            ),
            first,
        ),
        lines(
            say(
                "A new day starts at midnight in {zone}, which is {clock_time} for you.",
                zone=f"`{calendar.zone}`",
                clock_time=text.time_of_day(calendar.end_of(calendar.date_at(now))),
            ),
            say(
                "To change that, use `/shutbox-admin settings timezone:` with the name of a large "
                "city near you."
            ),
        ),
    )


def _time_zone(calendar: Calendar, now: float) -> list[str | None]:
    there = datetime.fromtimestamp(now, ZoneInfo(calendar.zone))
    told: list[str | None] = [
        say("Time zone: **{zone}**", zone=f"`{calendar.zone}`"),
        text.small(
            say(
                "It is {hour} there now. The next day starts {relative_time}.",
                hour=f"{there:%H:%M}",
                relative_time=text.relative(calendar.end_of(calendar.date_at(now))),
            )
        ),
    ]
    if calendar.zone.startswith("Etc/GMT"):
        offset = f"UTC{int(f'{there:%z}') // 100:+}"
        fixed = say(
            "This is {offset} all year. To follow summer time, name a city instead.", offset=offset
        )
        told.append(text.small(fixed))
    return told


def _daily_post(post: DailyPost, missing_permissions: str) -> list[str | None]:
    hour = f"{post.hour:02}:00"
    channel = f"<#{post.channel_id}>"
    if not post.is_on and post.channel_id:
        resume = say(
            "`daily_post:True` turns it on again in {channel}, at {hour}.",
            channel=channel,
            hour=hour,
        )
        return [say("Daily post: **off**"), text.small(resume)]
    if not post.is_on:
        return [
            say("Daily post: **off**"),
            text.small(say("Once it is on, it goes out at {hour}.", hour=hour)),
        ]
    if post.channel_id is None:
        return [
            say("⚠️ Daily post: **its channel has been deleted**"),
            text.small(say("Name another with `daily_channel`, or press the button below.")),
        ]
    told: list[str | None] = [
        say("Daily post: **{hour}** in {channel}", hour=hour, channel=channel)
    ]
    if missing_permissions:
        told.append(
            say(
                "⚠️ The bot cannot post there until it has these permissions: {permissions}.",
                permissions=missing_permissions,
            )
        )
    return told


def _daily_role(post: DailyPost, can_mention: bool) -> list[str | None]:
    if post.role_id is None:
        return [say("Role pinged with the post: **none**")]
    warning = say(
        "⚠️ The bot cannot mention this role, so nobody will be notified. "
        "In the role's settings, allow anyone to mention it."
    )
    return [
        say("Role pinged with the post: {role}", role=f"<@&{post.role_id}>"),
        None if can_mention else warning,
        None if post.is_on else text.small(say("It is pinged only while the daily post is on.")),
    ]


def _post_status(status: PostStatus) -> list[str]:
    told = []
    if status.failed_at and status.failed_at > (status.sent_at or 0):
        told.append(
            say(
                "The last post failed {relative_time}.",
                relative_time=text.relative(status.failed_at),
            )
        )
    elif status.sent_at:
        told.append(
            say(
                "The last post went out {relative_time}.",
                relative_time=text.relative(status.sent_at),
            )
        )
    due = say("The next post is due on {date_and_time}.", date_and_time=text.moment(status.due_at))
    return [*told, due]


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
        said = say(
            "{name} is back on the leaderboards, with all of their results.", name=person(changed)
        )
    elif changed is not None:
        said = say(
            "{name} is now excluded. They can still play, but the leaderboards, the daily post "
            "and parties will not list them.",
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
            text.small(
                say(
                    "To bring a player back, use `/shutbox-admin exclude` with their name and "
                    "`undo:True`."
                )
            )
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
        say("This ends daily streaks, and removes these from every mode:"),
        "• " + plural("the results of {n} player", "the results of {n} players", amount.players)
        if player is None
        else None,
        "• " + plural("{n} round", "{n} rounds", amount.boxes),
        "• " + plural("{n} win", "{n} wins", amount.wins),
        "• " + plural("{n} daily result", "{n} daily results", amount.dailies),
        None if player is None else _recounted(),
        say("The standings and winners of every week and month are removed too.")
        if player is None
        else None,
        text.small(
            say("This cannot be undone. Games that are being played now go on, but will not count.")
        ),
    )


def reset_done_card() -> View:
    return note_card(
        f"### {say('Results cleared')}", say("Games that start from now on will count.")
    )


def _recounted() -> str:
    return say(
        "Everyone's daily points are recalculated, which can change who won a week or a month."
    )
