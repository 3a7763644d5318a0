"""The table when a game has ended."""

from discord import ButtonStyle

from bot.game.box import Ending
from bot.game.game import Game, Phase
from bot.game.highlights import Feat
from bot.game.scorepad import is_instant_win, winners
from bot.game.table import Kind, Table
from bot.ui import scorepad, text
from bot.ui.buttons import OpenReview, PlayAgain
from bot.ui.emoji import Art
from bot.ui.heading import heading
from bot.ui.layout import Accent, Part, View, button, card, lines, rows, rule
from bot.ui.recap import last_move, outcome, recap


def result_card(table: Table, art: Art) -> View:
    game = table.game
    buttons = [] if table.day else [button("Play again", PlayAgain(table.id), ButtonStyle.primary)]
    if any(box.rolls for box in game.boxes):
        buttons.append(button("Review", OpenReview(table.id)))
    if game.phase is Phase.CLOSED:
        accent, parts = Accent.GREY, [lines(heading(table), _closed(table))]
    elif game.phase is Phase.STOPPED:
        pad = scorepad.final(game, placed=False)
        accent, parts = (
            Accent.GREY,
            [lines(heading(table), "### Stopped by a moderator", "Nobody wins.", *pad)],
        )
    elif len(game.seats) == 1:
        accent, parts = accent_for(game), _alone(table, art)
    else:
        standings = lines(_verdict(game), *scorepad.final(game, placed=True), _highlight(table))
        accent, parts = Accent.GOLD, [lines(heading(table), *recap(game, art)), rule(), standings]
    return card(accent, *parts, *rows(*buttons))


def accent_for(game: Game) -> Accent:
    return Accent.GOLD if any(box.ending is Ending.SHUT for box in game.boxes) else Accent.WOOD


def total_line(game: Game) -> str:
    """A lone player's total over several boxes."""
    return f"## Total: {game.total(0)}\n-# {' + '.join(str(box.score) for box in game.boxes)}"


def _alone(table: Table, art: Art) -> list[Part]:
    game = table.game
    if len(game.boxes) > 1:
        return [lines(heading(table), *recap(game, art)), rule(), lines(total_line(game), _highlight(table))]
    box, said = game.box, outcome(text.seat_name(game, 0), game.box)
    if box.standing:
        top = [
            f"### {said}",
            art.box(box.mode, box.standing, "# "),
            f"-# Left standing: {text.tiles(box.standing)}",
        ]
    else:
        top = [
            f"## {said}",
            art.box(box.mode, box.standing, "# "),
            "# 🎊🥳🎊",
            "**Every tile down: a perfect 0**",
        ]
    return [lines(heading(table), *top, last_move(box, art), _highlight(table))]


def _verdict(game: Game) -> str:
    names = [text.seat_name(game, number) for number in winners(game)]
    if not names:
        return "### Nobody rolled, so nobody wins"
    if len(names) > 1:
        return f"### 🏆 {text.listed(names)} share the win"
    return f"## 🏆 {names[0]} wins{' on the spot' if is_instant_win(game) else ''}!"


def _closed(table: Table) -> str:
    if table.kind is Kind.PUBLIC:
        return "### This table closed without a result"
    return "### This game was cleared away"


def _highlight(table: Table) -> str | None:
    if table.highlight is None:
        return None
    feat, seat = table.highlight
    name = text.seat_name(table.game, seat)
    match feat:
        case Feat.FIRST_SHUT:
            return f"✨ A first shut box for {name}!"
        case Feat.FIRST_PLACE:
            return f"👑 {name} takes first place on the leaderboard!"
        case Feat.PERSONAL_BEST:
            return f"✨ A personal best for {name}: {min(box.score for box in table.game.boxes_of(seat))}"
