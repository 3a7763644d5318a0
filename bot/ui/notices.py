"""Short messages that are not refusals."""

from collections import Counter
from collections.abc import Mapping
from zoneinfo import ZoneInfo

from discord import ButtonStyle
from discord.utils import snowflake_time

from bot.game.game import Absence, Phase
from bot.game.place import Place
from bot.game.table import Table
from bot.game.timing import awaited
from bot.ui import modes
from bot.ui.buttons import Cancel, ChooseGame, ConfirmLeave, ConfirmStop, Errand
from bot.ui.layout import Accent, Button, View, button, card, lines, menu, rows
from bot.ui.looks import LOOKS
from bot.ui.names import plain, seat_name, seat_names
from bot.ui.words import day_name, say, translatable

MADE_PRIVATE = translatable(
    "Only you can see this, so friends cannot join. Discord hides an app's messages where you lack the "
    "**Use External Apps** permission, or cannot post. Ask an admin for it, or to add the bot to the server."
)
_MOST_MENUS, _MOST_OPTIONS, _LONGEST_OPTION = 8, 25, 48


def link_to(place: Place, message_id: int | None) -> str:
    channel = (
        f"https://discord.com/channels/{place.community_id if place.is_server else '@me'}/{place.channel_id}"
    )
    return f"{channel}/{message_id}" if message_id else channel


def link(table: Table) -> str:
    return link_to(table.place, table.message_id)


def note_card(*texts: str) -> View:
    return card(Accent.GREY, lines(*texts))


def moved_to_card(url: str) -> View:
    return note_card("-# " + say("This game has moved. [Go to it]({link})", link=url))


def cleared_away_card() -> View:
    return note_card(say("This game was cleared away"))


def cancelled_card() -> View:
    return note_card(say("Cancelled. Nothing has changed."))


def too_late_card() -> View:
    return note_card(say("It is too late to cancel. You had already confirmed, so the data is deleted."))


def under_way_card() -> View:
    return note_card(say("Your request is saved. The bot will finish it as soon as it can."))


def already_confirmed() -> str:
    return say("It is too late to cancel: you had already confirmed.")


def rematch_line(rematch: Table) -> str:
    """A result is not redrawn as its rematch fills, starts and ends, so this says none of that."""
    return say("[Go to the next game]({link})", link=link(rematch))


def seated(table: Table) -> str:
    return say("You have a seat: {link}", link=link(table))


def leave_card(table: Table, user_id: int) -> View:
    if table.game.is_group:
        then = say("It goes on without you. With a turn still to play, you forfeit.")
    else:
        then = say("It ends now, and is scored as it stands.")
    yes = button(say("Yes, leave"), ConfirmLeave(table.id), ButtonStyle.danger)
    return question_card(user_id, yes, say("Leave this game?"), plain(table_label(table)), then)


def stop_card(table: Table, user_id: int) -> View:
    """For a moderator, before they end somebody else's game."""
    yes = button(say("Yes, end it"), ConfirmStop(table.id), ButtonStyle.danger)
    then = say("Nobody wins, and the turn in play does not count.")
    return question_card(user_id, yes, say("End this game?"), plain(table_label(table)), then)


def question_card(user_id: int, yes: Button, question: str, *detail: str | None) -> View:
    """Cancel comes first, where the button that asked was, so that a double tap does no harm."""
    return card(
        Accent.RED, lines(f"### {question}", *detail), *rows(button(say("Cancel"), Cancel(user_id)), yes)
    )


def party_stopped() -> str:
    return say("You stopped the party. Nobody wins, and the turns in play do not count.")


def table_label(table: Table) -> str:
    names = ", ".join(seat_names(table.game))
    return f"{say(LOOKS[table.kind].title)} · {modes.name(table.game.rules.mode)} · {names}"


def menu_labels(labels: Mapping[int, str], zone: str) -> dict[int, str]:
    """Short enough for a menu. Games that would read alike are told apart by when they were opened."""
    short = {
        game: label if len(label) <= _LONGEST_OPTION else f"{label[: _LONGEST_OPTION - 1]}…"
        for game, label in labels.items()
    }
    alike = Counter(short.values())
    opened = {game: snowflake_time(game).astimezone(ZoneInfo(zone)) for game in short}
    return {
        game: f"{label} · {day_name(opened[game].date())} {opened[game]:%H:%M}" if alike[label] > 1 else label
        for game, label in short.items()
    }


def which_game_card(control: ChooseGame, labels: Mapping[int, str]) -> View:
    """`labels` is by game, the likeliest first. They are shown as typed, since a menu has no markup."""
    options, seen = [], Counter[str]()
    for game, label in list(labels.items())[: _MOST_MENUS * _MOST_OPTIONS]:
        seen[label] += 1
        options.append((game, label if seen[label] == 1 else f"{label} ({seen[label]})"))
    menus = [
        menu(
            control._replace(part=first),
            dict(options[first : first + _MOST_OPTIONS]),
            "",
            say("Choose a game"),
            slot=first // _MOST_OPTIONS + 1,
        )
        for first in range(0, len(options), _MOST_OPTIONS)
    ]
    if control.command is Errand.STOP:
        question = say("Which game do you want to stop?")
    else:
        question = say("Which game do you want to bring down here?")
    return card(Accent.WOOD, lines(question), *menus)


def ping(table: Table) -> str:
    mention = f"<@{awaited(table.game)}>"
    if table.game.phase is Phase.LOBBY:
        name = seat_name(table.game, 0)
        return say(
            "{mention} {name} challenges you to Shut the Box: {link}",
            mention=mention,
            name=name,
            link=link(table),
        )
    return say("{mention} your roll: {link}", mention=mention, link=link(table))


def stopped(table: Table, user_id: int, *, moderator: bool) -> str:
    """What `/shutbox stop` did."""
    game, seat = table.game, table.game.seat_of(user_id)
    match game.phase:
        case Phase.CLOSED:
            return say(LOOKS[table.kind].stopped)
        case Phase.STOPPED:
            return say("You stopped the game. Nobody wins, and the turn in play does not count.")
        case Phase.FINISHED if seat is not None and not game.is_group:
            if not any(box.rolls for box in game.boxes_of(seat)):
                return say("You ended your game before your first roll, so it does not count.")
            said = [say("You ended your game, with a score of {score}.", score=game.total(seat))]
            if not all(box.rolls for box in game.boxes_of(seat)):
                said.append(
                    say("Rounds you never rolled in count in full here, but stay out of your average.")
                )
            return "\n".join(said)
        case Phase.FINISHED:
            return say("You left, and that ended the game: {link}", link=link(table))
    said = [say("You left. The table goes on without you.")]
    if seat is not None and game.seats[seat].absence is Absence.DONE:
        said.append(say("Your score stands."))
    if moderator:
        said.append(say("To end it for everyone, use `/shutbox stop` again."))
    return "\n".join(said)
