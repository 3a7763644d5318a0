"""This is the card of a game that has ended."""

from collections.abc import Sequence
from fractions import Fraction

from discord import ButtonStyle

from bot.game import lobby
from bot.game.box import Box, Ending
from bot.game.game import Absence, Game, Phase
from bot.game.results import Feat
from bot.game.scorepad import contenders, is_instant_win, winners
from bot.game.solver import solve
from bot.game.table import Kind, Table
from bot.ui import offers, text
from bot.ui.buttons import OpenReview, PlayAgain, ResultsPage
from bot.ui.emoji import Art
from bot.ui.layout import Accent, Button, Part, View, button, card, lines, rows, rule
from bot.ui.looks import LOOKS, heading
from bot.ui.names import seat_name
from bot.ui.words import listed, number, say
from cogs.game.cards import scorepad
from cogs.game.cards.recap import last_moves, outcome, still_open
from cogs.game.cards.turn import slip_line

_MOST_BOXES = 3


def result_card(
    table: Table, art: Art, *, notes: Sequence[str | None] = (), teach: bool = True
) -> View:
    """Draw a game that is over, with `notes` at its foot.

    Have the solver prepare its mode first.
    """
    game = table.game
    parts: list[Part]
    if game.phase is Phase.CLOSED:
        accent = Accent.GREY
        parts = [lines(heading(table), f"### {_why_closed(table)}", *notes)]
    elif game.phase is not Phase.FINISHED:
        accent = Accent.GREY
        parts = [
            lines(
                heading(table), *_why_no_winner(game), *scorepad.final(game, ranked=False), *notes
            )
        ]
    elif len(game.seats) == 1:
        accent = accent_for(game)
        parts = [lines(heading(table), *_alone(table, art))]
        slip = slip_line(game.box) if LOOKS[table.kind].has_hint else None
        if any(foot := [slip, _highlight(table), _how_good(table, teach), *notes]):
            parts += [rule(), lines(*foot)]
    else:
        accent = Accent.GOLD
        foot = [*scorepad.final(game, ranked=True), _highlight(table), *notes]
        parts = [lines(heading(table), *_verdict(game, art, teach)), rule(), lines(*foot)]
    return card(accent, *parts, *rows(*_buttons(table)))


def accent_for(game: Game) -> Accent:
    return Accent.GOLD if any(box.ending is Ending.SHUT for box in game.boxes) else Accent.WOOD


def each_round(game: Game, art: Art) -> list[str | None]:
    """List a lone player's rounds. Each has its box, if there are few enough to take in."""
    told: list[str | None] = []
    for round_, box in enumerate(game.boxes, 1):
        told.append(say("Round {round}: scored **{score}**", round=round_, score=box.score))
        if len(game.boxes) <= _MOST_BOXES or round_ == len(game.boxes):
            told.append(art.box(box.mode, box.standing))
    return [*told, *last_moves(game.box, art)]


def _buttons(table: Table) -> list[Button]:
    game = table.game
    buttons = []
    if LOOKS[table.kind].has_again:
        again = say("New game") if game.phase is Phase.CLOSED else say("Play again")
        buttons.append(button(again, PlayAgain(table.id), ButtonStyle.primary))
    if any(box.rolls for box in game.boxes):
        buttons.append(button(say("Review"), OpenReview(table.id)))
    if table.party_id:
        buttons.append(button(say("Results"), ResultsPage(table.party_id, 0)))
    elif game.phase is Phase.FINISHED and not game.is_group:
        buttons.append(offers.daily_game(Kind.DAILY))
    return buttons


def _alone(table: Table, art: Art) -> list[str | None]:
    game = table.game
    if len(game.boxes) == 1:
        size = "##" if game.box.standing else "#"
        return [
            f"{size} {outcome(table, 0, game.box)}",
            *_box(game.box, art),
            *last_moves(game.box, art),
        ]
    if table.kind.is_public:
        total = say("{name} scored {score}", name=seat_name(game, 0), score=game.total(0))
    else:
        total = say("You scored {score}", score=game.total(0))
    return [f"## {total}", *each_round(game, art)]


def _box(box: Box, art: Art) -> list[str | None]:
    shut = say("**Every tile flipped: a perfect 0!**")
    return [art.large_box(box.mode, box.standing), still_open(box) or shut]


def _how_good(table: Table, teach: bool) -> str | None:
    """Compare a solo score with the player's own average, or at first with the perfect bot's."""
    game = table.game
    scores = [box.score for box in game.boxes if box.rolls]
    if not any(scores):  # nothing was played, or a shut box says it all
        return None
    mean = text.rounded(Fraction(sum(scores), len(scores)), 1)
    told = []
    if len(scores) == len(game.boxes) > 1:  # an unplayed round is in the total, but not the mean
        told.append(say("That is {average} a round.", average=number(mean)))
    if table.usual is not None:
        usual = text.rounded(table.usual, 1)
        values = {"usual": number(usual)}
        if mean < usual:
            told.append(say("Better than your average of {usual}!", **values))
        elif mean > usual:
            told.append(say("Worse than your average of {usual}.", **values))
        else:
            told.append(say("The same as your average of {usual}.", **values))
    elif teach or table.kind is not Kind.PRACTICE:
        mode = game.rules.mode
        par = text.rounded(solve(mode).value(mode.full), 0)
        if mean <= par:
            sentence = say(
                "A good score! Lower is better, and the perfect bot averages {par}.",
                par=number(par),
            )
        else:
            sentence = say(
                "You can do better. Lower is better, and the perfect bot averages {par}.",
                par=number(par),
            )
        told.append(sentence)
    return "\n".join(told)


def _verdict(game: Game, art: Art, teach: bool) -> list[str | None]:
    """Say who won and why, and show the best box that a winner had."""
    won = winners(game)
    names = [seat_name(game, seat) for seat in won]
    if not names:
        return [f"### {say('Nobody rolled, so nobody wins')}"]
    if len(names) > 1:
        title = f"### 🏆 {say('{names} share the win', names=listed(names))}"
    else:
        title = f"## 🏆 {say('{name} wins!', name=names[0])}"
    _, round_, seat = min(
        (box.score, round_, seat)
        for seat in won
        for round_, box in enumerate(game.boxes_of(seat), 1)
    )
    best = game.boxes_of(seat)[round_ - 1]
    label = None
    if game.rules.rounds > 1 or len(won) > 1:
        label = say(
            "{name}'s best was round {round}, which scored {score}:",
            name=seat_name(game, seat),
            score=best.score,
            round=round_,
        )
    return [
        title,
        text.small(label),
        *_box(best, art),
        text.small(_why_they_won(game, won[0], teach)),
    ]


def _why_they_won(game: Game, winner: int, teach: bool) -> str | None:
    if is_instant_win(game) and len(game.boxes) == 1:
        return say(
            "{name} went first and shut the box. Instant win is on, so nobody else had a turn.",
            name=seat_name(game, winner),
        )
    if is_instant_win(game):
        return say("Instant win is on, so shutting the box ended the game.")
    lowest = min(map(game.total, range(len(game.seats))))
    if len(contenders(game)) == 1 or lowest < game.total(winner):
        return say("A player who leaves early cannot win, whatever their score.")
    return say("The lowest score wins.") if teach else None


def _why_no_winner(game: Game) -> list[str]:
    if game.phase is Phase.ABANDONED:
        return [
            f"### {say('This game was abandoned')}",
            say(
                "A player never saw that it was their turn, because the bot could not tell them. "
                "So nobody wins."
            ),
        ]
    return [
        f"### {say('Stopped by a moderator')}",
        say("Nobody wins, and the unfinished round does not count."),
    ]


def _why_closed(table: Table) -> str:
    game = table.game
    opponent = lobby.challenged(game)
    if opponent is None and lobby.has_lapsed(game):
        return say("This lobby closed, because nobody pressed Start")
    if opponent is None:
        return say(LOOKS[table.kind].closed)
    name = seat_name(game, game.seats.index(opponent))
    if opponent.absence is Absence.DECLINED:
        return say("{name} declined the challenge", name=name)
    if lobby.has_lapsed(game):
        return say("{name} did not answer the challenge in time", name=name)
    return say("The challenge to {name} was withdrawn", name=name)


def _highlight(table: Table) -> str | None:
    if table.highlight is None:
        return None
    feat, seat = table.highlight
    name = seat_name(table.game, seat)
    best = min((box.score for box in table.game.boxes_of(seat)), default=0)
    if feat is Feat.FIRST_SHUT and table.kind.is_public:
        return say("✨ {name} has shut the box for the first time!", name=name)
    if feat is Feat.FIRST_SHUT:
        return say("✨ You have shut the box for the first time!")
    if table.kind.is_public:
        return say("✨ A score of {score} is {name}'s best round yet!", name=name, score=best)
    return say("✨ A score of {score} is your best round yet!", score=best)
