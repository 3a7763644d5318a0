"""The table when a game has ended."""

from collections.abc import Sequence
from fractions import Fraction

from discord import ButtonStyle

from bot.game import lobby
from bot.game.box import Box, Ending
from bot.game.errors import translatable
from bot.game.game import Absence, Game, Phase
from bot.game.results import Feat
from bot.game.scorepad import contenders, is_instant_win, winners
from bot.game.table import Kind, Table
from bot.ui import text
from bot.ui.buttons import OpenReview, PlayAgain, ResultsPage
from bot.ui.emoji import Art
from bot.ui.layout import Accent, View, button, card, lines, rows, rule
from bot.ui.looks import LOOKS, heading
from bot.ui.names import seat_name
from bot.ui.words import listed, number, say
from cogs.game.cards import scorepad
from cogs.game.cards.recap import last_moves, outcome, still_open
from cogs.game.cards.turn import slip_line

_MOST_BOXES = 3
_FEATS = {
    Feat.FIRST_SHUT: translatable("✨ A first shut box for {name}!"),
    Feat.PERSONAL_BEST: translatable("✨ A personal best for {name}: a turn of {score}"),
}


def result_card(
    table: Table, art: Art, *, notes: Sequence[str | None] = (), teach: bool = True
) -> View:
    """`notes` are further lines for the foot of the card."""
    game = table.game
    accent = Accent.GREY
    again = say("New table") if game.phase is Phase.CLOSED else say("Play again")
    buttons = (
        [button(again, PlayAgain(table.id), ButtonStyle.primary)]
        if LOOKS[table.kind].has_again
        else []
    )
    if any(box.rolls for box in game.boxes):
        buttons.append(button(say("Review"), OpenReview(table.id)))
    if table.kind is Kind.PARTY and table.party_id:
        buttons.append(button(say("Standings"), ResultsPage(table.party_id, 0)))
    if game.phase is Phase.CLOSED:
        parts = [lines(heading(table), f"### {_why_closed(table)}", *notes)]
    elif game.phase is Phase.STOPPED:
        stopped = (
            f"### {say('Stopped by a moderator')}",
            say("Nobody wins, and the turn in play does not count."),
        )
        parts = [lines(heading(table), *stopped, *scorepad.final(game, placed=False), *notes)]
    elif game.phase is Phase.ABANDONED:
        why = say("The bot could not show the next move or ping its player, so nobody wins.")
        scores = scorepad.final(game, placed=False)
        parts = [lines(heading(table), f"### {say('This game was abandoned')}", why, *scores)]
    elif len(game.seats) == 1:
        slip = slip_line(game.box) if LOOKS[table.kind].has_hint else None
        accent = accent_for(game)
        parts = [lines(heading(table), *_alone(game, art))]
        if any(foot := [slip, _highlight(table), _against_usual(table, teach), *notes]):
            parts += [rule(), lines(*foot)]
    else:
        foot = [*scorepad.final(game, placed=True), _highlight(table), *notes]
        accent = Accent.GOLD
        parts = [lines(heading(table), *_verdict(game, art, teach)), rule(), lines(*foot)]
    return card(accent, *parts, *rows(*buttons))


def accent_for(game: Game) -> Accent:
    return Accent.GOLD if any(box.ending is Ending.SHUT for box in game.boxes) else Accent.WOOD


def total_line(game: Game) -> str:
    """A lone player's total over several rounds."""
    return f"## {say('Total: {total}', total=game.total(0))}"


def each_round(game: Game, art: Art) -> list[str | None]:
    """A lone player's turns: each with its box, if there are few enough to take in at a glance."""
    scores = [number(box.score) for box in game.boxes]
    if len(scores) > _MOST_BOXES:
        shown = [" · ".join(scores), art.box(game.box.mode, game.box.standing)]
    else:
        shown = [
            f"{art.box(box.mode, box.standing)} **{score}**"
            for box, score in zip(game.boxes, scores, strict=True)
        ]
    return [*shown, *last_moves(game.box, art)]


def _alone(game: Game, art: Art) -> list[str | None]:
    box = game.box
    name = seat_name(game, 0)
    if len(game.boxes) > 1:
        return [total_line(game), *each_round(game, art)]
    return [
        f"{'##' if box.standing else '#'} {outcome(name, box)}",
        *_box(box, art),
        *last_moves(box, art),
    ]


def _box(box: Box, art: Art) -> list[str | None]:
    shut = say("✨ **Every tile down: a perfect 0** ✨")
    return [art.large_box(box.mode, box.standing), still_open(box) or shut]


def _against_usual(table: Table, teach: bool) -> str | None:
    scores = [box.score for box in table.game.boxes if box.rolls]
    if table.usual is None or not scores:
        return text.small(say("Open tiles make your score. Lower is better.")) if teach else None
    usual = text.rounded(table.usual, 1)
    mean = text.rounded(Fraction(sum(scores), len(scores)), 1)
    if len(table.game.boxes) > 1:
        return say(
            "{mean} a turn, against your usual {usual}", mean=number(mean), usual=number(usual)
        )
    if not mean:  # a shut box says enough
        return None
    gap = mean - usual
    if gap < 0:
        return say("{gap} better than your usual {usual}", gap=number(-gap), usual=number(usual))
    if gap > 0:
        return say("{gap} worse than your usual {usual}", gap=number(gap), usual=number(usual))
    return say("The same as your usual {usual}", usual=number(usual))


def _verdict(game: Game, art: Art, teach: bool) -> list[str | None]:
    """Who won, and the best box that a winner had."""
    won = winners(game)
    names = [seat_name(game, seat) for seat in won]
    if not names:
        return [f"### {say('Nobody rolled, so nobody wins')}"]
    if is_instant_win(game):
        why = say("A shut box wins at once")
    elif len(contenders(game)) == 1 or min(map(game.total, range(len(game.seats)))) < game.total(
        won[0]
    ):
        why = say("Leaving forfeits the game, whatever the score.")
    else:
        why = say("**Lowest score wins.**") if teach else ""
    if len(names) > 1:
        title = f"### 🏆 {say('{names} share the win', names=listed(names))}"
    else:
        title = f"## 🏆 {say('{name} wins!', name=names[0])}"
    best = min((box for seat in won for box in game.boxes_of(seat)), key=lambda box: box.score)
    return [title, *_box(best, art), text.small(why)]


def _why_closed(table: Table) -> str:
    game = table.game
    opponent = lobby.challenged(table.game)
    if opponent is None:
        return (
            say("This lobby timed out, as nobody pressed Start")
            if lobby.has_lapsed(game)
            else say(LOOKS[table.kind].closed)
        )
    name = seat_name(game, game.seats.index(opponent))
    if opponent.absence is Absence.DECLINED:
        return say("{name} declined the challenge", name=name)
    if lobby.has_lapsed(game):
        return say("The challenge to {name} timed out", name=name)
    return say("The challenge to {name} was withdrawn", name=name)


def _highlight(table: Table) -> str | None:
    if table.highlight is None:
        return None
    feat, seat = table.highlight
    best = min((box.score for box in table.game.boxes_of(seat)), default=0)
    return say(_FEATS[feat], name=seat_name(table.game, seat), score=best)
