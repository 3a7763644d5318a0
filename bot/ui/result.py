"""The table when a game has ended."""

from collections.abc import Sequence
from fractions import Fraction

from discord import ButtonStyle

from bot.game import lobby
from bot.game.box import Ending
from bot.game.game import Absence, Game, Phase
from bot.game.highlights import Feat
from bot.game.scorepad import contenders, is_instant_win, winners
from bot.game.table import Kind, Table
from bot.ui import scorepad, text
from bot.ui._looks import LOOKS
from bot.ui._words import listed, number, say, translatable
from bot.ui.buttons import OpenReview, PlayAgain, StandingsPage
from bot.ui.emoji import Art
from bot.ui.heading import heading
from bot.ui.layout import Accent, Part, View, button, card, lines, rows, rule
from bot.ui.recap import last_move, outcome, recap

_FEATS = {
    Feat.FIRST_SHUT: translatable("✨ A first shut box for {name}!"),
    Feat.FIRST_PLACE: translatable("👑 {name} takes first place on the leaderboard!"),
    Feat.PERSONAL_BEST: translatable("✨ A personal best for {name}: {score}"),
}


def result_card(table: Table, art: Art, *, notes: Sequence[str | None] = ()) -> View:
    """`notes` are further lines for the foot of the card."""
    game, accent = table.game, Accent.GREY
    again = say("New table") if game.phase is Phase.CLOSED else say("Play again")
    buttons = [button(again, PlayAgain(table.id), ButtonStyle.primary)] if LOOKS[table.kind].has_again else []
    if any(box.rolls for box in game.boxes):
        buttons.append(button(say("Review"), OpenReview(table.id)))
    if table.kind is Kind.PARTY and table.party_id:
        buttons.append(button(say("Standings"), StandingsPage(table.party_id, 0)))
    if game.phase is Phase.CLOSED:
        parts = [lines(heading(table), f"### {_why_closed(table)}", *notes)]
    elif game.phase is Phase.STOPPED:
        stopped = (
            f"### {say('Stopped by a moderator')}",
            say("Nobody wins, and the box in play does not count."),
        )
        parts = [lines(heading(table), *stopped, *scorepad.final(game, placed=False), *notes)]
    elif len(game.seats) == 1:
        accent, parts = (
            accent_for(game),
            _alone(table, art, [_against_usual(table), _highlight(table), *notes]),
        )
    else:
        standings = (*_verdict(game), *scorepad.final(game, placed=True), _highlight(table), *notes)
        accent, parts = Accent.GOLD, [lines(heading(table), *standings), *last_turns(game, art)]
    return card(accent, *parts, *rows(*buttons))


def accent_for(game: Game) -> Accent:
    return Accent.GOLD if any(box.ending is Ending.SHUT for box in game.boxes) else Accent.WOOD


def total_line(game: Game) -> str:
    """A lone player's total over several boxes."""
    by_box = say("By box: {scores}", scores=" + ".join(number(box.score) for box in game.boxes))
    return f"## {say('Total: {total}', total=game.total(0))}\n-# {by_box}"


def last_turns(game: Game, art: Art) -> list[Part]:
    """How the game ended, below its result."""
    story = recap(game, art)
    return [rule(), lines(text.small(say("How it ended")), *story)] if story else []


def _alone(table: Table, art: Art, foot: list[str | None]) -> list[Part]:
    game, box = table.game, table.game.box
    if len(game.boxes) > 1:
        return [lines(heading(table), total_line(game), *foot), *last_turns(game, art)]
    said, tiles = outcome(text.seat_name(game, 0), box), art.box(box.mode, box.standing)
    if box.standing:
        top = [f"### {said}", tiles, text.small(text.open_tiles(box.standing))]
    else:
        top = [f"## {said}", tiles, say("**Every tile down: a perfect score of 0**")]
    return [lines(heading(table), *top, last_move(box, art), *foot)]


def _against_usual(table: Table) -> str:
    scores = [box.score for box in table.game.boxes if box.rolls]
    if table.usual is None or not scores:
        return say("Open tiles make the score. Lower is better.")
    usual = text.rounded(table.usual, 1)
    gap = text.rounded(Fraction(sum(scores), len(scores)), 1) - usual
    if gap < 0:
        return say("{gap} better than your usual {usual} a box.", gap=number(-gap), usual=number(usual))
    if gap > 0:
        return say(
            "{gap} worse than your usual {usual} a box. Lower is better.",
            gap=number(gap),
            usual=number(usual),
        )
    return say("The same as your usual {usual} a box.", usual=number(usual))


def _verdict(game: Game) -> list[str | None]:
    won = winners(game)
    names = [text.seat_name(game, seat) for seat in won]
    if not names:
        return [f"### {say('Nobody rolled, so nobody wins')}"]
    if is_instant_win(game):
        why = say("In this game, shutting the box wins at once.")
    elif len(contenders(game)) == 1 or min(map(game.total, range(len(game.seats)))) < game.total(won[0]):
        why = say("Leaving forfeits the game, whatever the score.")
    else:
        why = say("Lowest score wins.")
    if len(names) > 1:
        return [f"### 🏆 {say('{names} share the win', names=listed(names))}", text.small(why)]
    return [f"## 🏆 {say('{name} wins!', name=names[0])}", text.small(why)]


def _why_closed(table: Table) -> str:
    game, opponent = table.game, lobby.challenged(table.game)
    if opponent is None:
        return (
            say("This lobby timed out, as nobody pressed Start")
            if lobby.has_lapsed(game)
            else say(LOOKS[table.kind].closed)
        )
    name = text.seat_name(game, game.seats.index(opponent))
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
    return say(_FEATS[feat], name=text.seat_name(table.game, seat), score=best)
