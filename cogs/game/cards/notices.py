"""These are the questions and answers of `/shutbox board` and `/shutbox stop`."""

from collections import Counter
from collections.abc import Mapping, Sequence
from zoneinfo import ZoneInfo

from discord.utils import snowflake_time

from bot.game.game import Absence, Phase
from bot.game.party import Party
from bot.game.table import Table
from bot.ui import modes
from bot.ui.buttons import ChooseGame, ConfirmLeave, ConfirmStop, GameCommand
from bot.ui.layout import Accent, View, card, lines, menu
from bot.ui.looks import LOOKS
from bot.ui.names import plain, seat_names
from bot.ui.notices import link, question_card
from bot.ui.words import day_name, say

_MOST_MENUS = 8
_MOST_OPTIONS = 25
_SEEN_ON_A_PHONE = 22


def leave_card(table: Table, user_id: int) -> View:
    if table.game.is_group:
        then = say(
            "The game goes on without you. If you leave before your last round is over, you "
            "cannot win it."
        )
    else:
        then = say("The game ends now, and the tiles that are still open count towards your score.")
    yes = say("Yes, leave"), ConfirmLeave(table.id)
    return question_card(user_id, *yes, say("Leave this game?"), plain(table_label(table)), then)


def stop_card(table: Table, user_id: int) -> View:
    """Ask a moderator whether to end somebody else's game."""
    yes = say("Yes, end it"), ConfirmStop(table.id)
    then = say("Nobody wins, and the unfinished round does not count.")
    return question_card(user_id, *yes, say("End this game?"), plain(table_label(table)), then)


def table_label(table: Table | Party) -> str:
    return " · ".join(_label_parts(table))


def _label_parts(table: Table | Party) -> list[str]:
    if isinstance(table, Party):
        return [say("Party"), modes.name(table.rules.mode)]
    title = say(LOOKS[table.kind].title)
    if LOOKS[table.kind].is_dated and table.day:
        return [title, day_name(table.day)]
    return [title, modes.name(table.game.rules.mode), *seat_names(table.game)]


def menu_labels(games: Sequence[Table | Party], zone: str) -> dict[int, str]:
    """Label games for a menu, by id.

    A phone cuts each label short, so its most telling part comes first. Labels that would still
    begin alike start with when the game was opened.
    """
    parts = {game.id: _label_parts(game) for game in games}
    uses = Counter(part for each in parts.values() for part in each)
    labels = {game: " · ".join(sorted(each, key=uses.__getitem__)) for game, each in parts.items()}
    alike = Counter(label[:_SEEN_ON_A_PHONE] for label in labels.values())
    for game, label in labels.items():
        if alike[label[:_SEEN_ON_A_PHONE]] > 1:
            opened = snowflake_time(game).astimezone(ZoneInfo(zone))
            labels[game] = f"{opened:%H:%M} {day_name(opened.date())} · {label}"
    return labels


def which_game_card(control: ChooseGame, labels: Mapping[int, str]) -> View:
    """`labels` is by game, the likeliest first.

    They are shown as typed, since a menu has no markup.
    """
    options = []
    seen = Counter[str]()
    for game, label in list(labels.items())[: _MOST_MENUS * _MOST_OPTIONS]:
        seen[label] += 1
        options.append((game, label if seen[label] == 1 else f"({seen[label]}) {label}"))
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
    if control.command is GameCommand.STOP:
        question = say("Which game do you want to stop?")
    else:
        question = say("Which game do you want to see?")
    return card(Accent.WOOD, lines(question), *menus)


def stopped(table: Table, user_id: int, *, moderator: bool) -> str:
    """Say what `/shutbox stop` has done."""
    game = table.game
    seat = table.game.seat_of(user_id)
    match game.phase:
        case Phase.CLOSED:
            return say(LOOKS[table.kind].stopped)
        case Phase.STOPPED:
            return say(
                "You stopped the game. Nobody wins, and the unfinished round does not count."
            )
        case Phase.FINISHED if seat is not None and not game.is_group:
            if not any(box.rolls for box in game.boxes_of(seat)):
                return say("You ended your game before your first roll, so it does not count.")
            said = [say("You ended your game, with a score of {score}.", score=game.total(seat))]
            if not all(box.rolls for box in game.boxes_of(seat)):
                said.append(
                    say(
                        "Rounds that you did not play get the worst score. "
                        "They do not affect your average."
                    )
                )
            return "\n".join(said)
        case Phase.FINISHED:
            return say("You left, and that ended the game: {link}", link=link(table))
    said = [say("You left. The game goes on without you.")]
    if seat is not None and game.seats[seat].absence is Absence.DONE:
        said.append(say("Your score still counts."))
    if moderator:
        said.append(say("To end it for everyone, use `/shutbox stop` again."))
    return "\n".join(said)
