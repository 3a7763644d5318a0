"""The host's private card for changing a lobby's rules and its bots."""

from bot.game.game import MAX_ROUNDS, MAX_SEATS, Level
from bot.game.table import Table
from bot.ui import modes, text
from bot.ui.buttons import LobbyOption, Option
from bot.ui.layout import Accent, Part, View, card, lines, menu
from bot.ui.names import seat_names
from bot.ui.words import plural, say, translatable

_ADD = {
    Level.EASY: translatable("Add an easy bot: it flips at random"),
    Level.STEADY: translatable("Add a steady bot: highest tile first"),
    Level.PERFECT: translatable("Add a perfect bot: no mistakes"),
}


def options_card(table: Table) -> View:
    """In the bots' menu, a level adds such a bot, and a level with a seat's number removes one."""
    game, rules, names = table.game, table.game.rules, seat_names(table.game)
    bots = {str(level): say(words) for level, words in _ADD.items() if len(game.seats) < MAX_SEATS}
    bots |= {
        f"{seat.level}:{n}": say("Remove {bot}", bot=names[n])
        for n, seat in enumerate(game.seats)
        if seat.level
    }

    def offer(option: Option, labels: dict[str, str], chosen: str, placeholder: str) -> list[Part]:
        slot = list(Option).index(option)
        return [menu(LobbyOption(table.id, option), labels, chosen, placeholder, slot)] if labels else []

    summaries = {name: say(summary) for name, summary in modes.SUMMARIES.items()}
    rounds = {str(n): plural("{n} round", "{n} rounds", n) for n in range(1, MAX_ROUNDS + 1)}
    wins = {"0": say("Everyone gets their turn"), "1": say("A shut box wins at once")}
    return card(
        Accent.WOOD,
        lines(f"### {say('Options')}", text.small(say("The lobby changes as you choose."))),
        *offer(Option.MODE, summaries, rules.mode.name, say("Mode")),
        *offer(Option.ROUNDS, rounds, str(rules.rounds), say("Rounds")),
        *offer(Option.INSTANT_WIN, wins, str(int(rules.instant_win)), say("Instant win")),
        *offer(Option.BOTS, bots, "", say("Add or remove a bot")),
    )
