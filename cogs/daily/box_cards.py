"""These cards show a finished daily box: to its player, and shared with the channel."""

from discord import ButtonStyle

from bot.game.boards import DailyResult
from bot.game.box import Box
from bot.game.daily import DAILY_BOX
from bot.game.parting import Parting
from bot.game.solver import Choice
from bot.game.table import Table
from bot.ui import offers, text
from bot.ui.buttons import OpenReview, Share
from bot.ui.emoji import Art
from bot.ui.layout import View, button, card, lines, rows, rule, spaced
from bot.ui.looks import heading
from bot.ui.names import seat_name
from bot.ui.words import say
from cogs.daily.result_lines import company, streak_line
from cogs.game.cards.result import accent_for, each_round


def daily_card(
    table: Table, art: Art, result: DailyResult, perfect: int, parting: str | None, *, teach: bool
) -> View:
    """`perfect` is the perfect bot's total on the same dice. `parting` is from `parting_line`."""
    game = table.game
    total = game.total(0)
    if total < perfect:
        bot = say(
            "🎉 **You beat the perfect bot!** It always plays the best odds, but scored {score} "
            "with the same dice.",
            score=perfect,
        )
    elif total == perfect:
        bot = say("🤖 You matched the perfect bot, which had the same dice.")
    else:
        bot = say(
            "🤖 The perfect bot always plays the best odds. "
            "It scored **{score}** with the same dice. Lower is better.",
            score=perfect,
        )
    return card(
        accent_for(game),
        lines(heading(table), "## " + say("You scored {score}", score=total)),
        *spaced(each_round(game, art), [bot], [parting]),
        rule(),
        *company(table, DAILY_BOX, result, teach=teach),
        *rows(
            button(say("Share"), Share(table.id), ButtonStyle.primary),
            button(say("Review"), OpenReview(table.id)),
            offers.standings(),
            *map(offers.daily_game, result.still_to_play),
        ),
    )


def parting_line(parting: Parting, name: str) -> str:
    """Say where the player first chose differently from the player called `name`."""
    values = {
        "name": name,
        "round": parting.round,
        "your_choice": _chosen(parting.own),
        "their_choice": _chosen(parting.other),
    }
    if parting.roll:
        return say(
            "🔀 You and {name} first played differently in round {round}, on the roll of {roll}. "
            "You chose **{your_choice}**, and they chose **{their_choice}**.",
            roll=sum(parting.roll),
            **values,
        )
    return say(
        "🔀 You and {name} first played differently in round {round}, before roll number "
        "{roll_number}. You chose **{your_choice}**, and they chose **{their_choice}**.",
        roll_number=parting.roll_number,
        **values,
    )


def shared_card(table: Table, streak: int, perfect: int) -> View:
    """Draw a result for the channel. It shows how many tiles went down, but not which."""
    game = table.game
    total = game.total(0)
    brag = say(
        "🎉 **That beats the perfect bot!** It always plays the best odds, but scored {score} "
        "with the same dice.",
        score=perfect,
    )
    return card(
        accent_for(game),
        lines(
            heading(table),
            "## " + say("{name} scored {score}", name=seat_name(game, 0), score=total),
            *(f"{_bar(box)} {text.scored(box.score)}" for box in game.boxes),
            text.small(
                say(
                    "Each row is a round, and its coloured squares count the tiles flipped. "
                    "The lowest score wins."
                )
            ),
            brag if total < perfect else None,
            streak_line(streak),
        ),
        *rows(*offers.daily_games()),
    )


def _chosen(choice: Choice | None) -> str:
    return say("Give up") if choice is None else text.choice(choice)


def _bar(box: Box) -> str:
    if not box.standing:
        return "🟨" * box.mode.size
    return "🟩" * (box.mode.size - len(box.standing)) + "⬜" * len(box.standing)
