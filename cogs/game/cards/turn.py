"""This is the card of a game in play: the box, the roll, and a button for each move."""

from collections.abc import Sequence
from enum import Enum, auto
from functools import cache, lru_cache

from discord import ButtonStyle

from bot.game import turns
from bot.game.box import Box
from bot.game.game import Game
from bot.game.rules import Mode, Roll, Tiles, adding_up
from bot.game.scorepad import Need, Prize, decided_for, need
from bot.game.solver import SHUT, solve
from bot.game.table import Table
from bot.ui import modes, text
from bot.ui.buttons import AskLeave, Hint, Move, Verb
from bot.ui.emoji import Art
from bot.ui.layout import Accent, Button, Part, View, button, card, lines, rows, rule
from bot.ui.looks import LOOKS, heading
from bot.ui.names import seat_name
from bot.ui.words import current, say
from cogs.game.cards import scorepad
from cogs.game.cards.lobby import no_pings
from cogs.game.cards.recap import recap

_PHONE_LINE = 42
"""Characters of small text that fit a phone."""


class Extra(Enum):
    """An extra is added to a card by one answer. It is not saved, so the next redraw drops it."""

    HINT = auto()
    """The solver's advice, in practice."""
    GIVING_UP = auto()
    """The question whether to give up, in place of the moves."""
    UNPINGED = auto()
    """On a challenge, the note that its opponent was pinged too recently to be pinged again."""


def odds_target(game: Game) -> int:
    """The score that the odds line is about: the one still needed, or else a shut box."""
    needed = need(game)
    return needed.score if needed and game.box.score > needed.score else SHUT


def turn_card(
    table: Table,
    art: Art,
    extra: Extra | None = None,
    *,
    notes: Sequence[str | None] = (),
    pings: bool = True,
    teach: bool = True,
    show_clock: bool = True,
) -> View:
    """Draw a game in play. Have the solver prepare `odds_target` first, or this may be slow."""
    game = table.game
    box = game.box
    look = LOOKS[table.kind]
    position = _position(table, art, teach and extra is not Extra.GIVING_UP)
    if teach and not table.kind.is_public and len(game.boxes) == 1 and not box.flips:
        # A private game has no lobby to explain it.
        position.insert(
            0, f"{say(look.intro) if look.intro else modes.goal()} {modes.scoring(box.mode)}"
        )
    if story := [] if box.rolls else recap(table, art):
        top = [lines(heading(table), *story), rule(), lines(*position)]
    else:
        top = [lines(heading(table), *position)]
    clock = None
    if show_clock and look.clock:
        clock = text.small(say(look.clock, relative_time=text.relative(table.deadline)))
    if extra is Extra.GIVING_UP:
        return card(Accent.RED, *top, rule(), *_giving_up(table, clock))
    foot: list[str | None] = []
    if extra is Extra.HINT:
        foot += hint_lines(box)
    elif look.has_hint:
        foot.append(slip_line(box))
    needed = need(game)
    foot += [
        *scorepad.running(game, needed, teach),
        *notes,
        _odds(game, needed) if box.flips else None,
        clock,
        text.small(no_pings(table, pings)),
    ]
    between = [lines(*foot)] if any(foot) else []
    return card(Accent.FELT, *top, *rows(*_moves(table, box)), *between, *rows(*_extras(table)))


def _giving_up(table: Table, clock: str | None) -> list[Part]:
    # The safe answer takes the place of Give up, so that a double tap loses nothing.
    keep = button(
        say("Keep playing"), Move(table.id, table.revision, Verb.KEEP_PLAYING), ButtonStyle.primary
    )
    yes = button(
        say("Yes, give up"), Move(table.id, table.revision, Verb.YES_GIVE_UP), ButtonStyle.danger
    )
    question = lines(
        f"### {say('Give up this round?')}",
        say("You would score **{score}** for it.", score=table.game.box.score),
        clock,
    )
    return [question, *rows(keep, yes), *rows(*_for_others(table))]


def _position(table: Table, art: Art, teach: bool) -> list[str | None]:
    game = table.game
    box = game.box
    if table.kind.is_public:
        title = say("{name}'s turn", name=seat_name(game, game.turn))
    else:
        title = say("Your turn")
    told = [
        f"### {title}",
        art.large_box(box.mode, box.standing),
        _open_line(box.mode, box.standing, current()),
        text.small(text.last_move(box)),
    ]
    if roll := box.open_roll:
        told.append(f"### {art.dice(roll)} {_rolled(roll, current())}")
        if teach:
            told.append(modes.what_to_flip(box))
    elif teach and len(box.legal_dice) > 1:
        told.append(
            say(
                "Every tile above 6 is flipped, so you may choose to roll one die. "
                "That helps when the open tiles are small."
            )
        )
    return told


@cache
def _rolled(roll: Roll, _language: str) -> str:
    return say("Rolled {roll}", roll=text.roll(roll))


@lru_cache(maxsize=1024)
def _open_line(mode: Mode, standing: Tiles, _language: str) -> str:
    tiles = text.open_tiles(standing)
    score = say("score now: {score}", score=mode.score(standing))
    return (
        f"-# {tiles} · {score}" if len(tiles + score) < _PHONE_LINE else f"-# {tiles}\n-# {score}"
    )


def _moves(table: Table, box: Box) -> list[Button]:
    offers = [
        (Verb.FLIP, label, label.replace(" ", "")) for label in map(text.flip, box.legal_flips)
    ]
    offers = offers or [(Verb.ROLL, text.choice(count), str(count)) for count in box.legal_dice]
    return [
        button(label, Move(table.id, table.revision, verb, detail), ButtonStyle.primary)
        for verb, label, detail in offers
    ]


def _extras(table: Table) -> list[Button]:
    extras = [button(say("Give up"), Move(table.id, table.revision, Verb.GIVE_UP))]
    if LOOKS[table.kind].has_hint:
        extras.append(button(say("Hint"), Hint(table.id, table.revision), ButtonStyle.success))
    return [*extras, *_for_others(table)]


def _for_others(table: Table) -> list[Button]:
    """The buttons that someone other than the current player may want."""
    game = table.game
    extras = list[Button]()
    if len(game.seats) == 1:
        return extras
    if any(turns.may_come_back(game, seat) for seat in range(len(game.seats))):
        extras.append(
            button(
                say("I'm back"), Move(table.id, table.revision, Verb.COME_BACK), ButtonStyle.success
            )
        )
    if not table.place.may_post:  # friends there may not have the commands
        extras.append(button(say("Leave"), AskLeave(table.id)))
    return extras


def _odds(game: Game, needed: Need | None) -> str:
    box = game.box
    roll = game.box.open_roll
    target = odds_target(game) if needed else SHUT
    # Rolls with the same sum have the same odds, so they share one entry of the cache.
    alike = (sum(roll),) if roll and box.mode.flips_for is adding_up else roll
    chance = _chance(box.mode, target, box.standing, alike, current())
    if (
        needed
        and needed.score == target
        and needed.prize is Prize.WIN
        and decided_for(game) is None
    ):
        return "-# " + say("Chance to win: {chance}", chance=chance)
    if target:
        return "-# " + say("Chance to score {score} or less: {chance}", chance=chance, score=target)
    return "-# " + say("Chance to flip them all: {chance}", chance=chance)


@lru_cache(maxsize=2048)
def _chance(mode: Mode, target: int, standing: Tiles, roll: Roll | None, _language: str) -> str:
    """Exact fractions are slow, and the same positions come up again and again."""
    return text.percent(solve(mode, target).value(standing, roll))


def hint_lines(box: Box) -> list[str]:
    options = solve(box.mode).options(box.standing, box.open_roll)
    (best, least), *others = sorted(options.items(), key=lambda each: each[1])
    notes = [say("That move leads to a score of {score}, on average.", score=text.figure(least))]
    if not others:
        notes.append(say("It is the only move."))
    for choice, value in others:
        if value > least:
            amount = text.cost(value - least)
            notes.append(
                say("**{choice}** is worse by {amount}", choice=text.choice(choice), amount=amount)
            )
        else:
            notes.append(say("**{choice}** is just as good", choice=text.choice(choice)))
    return [
        f"💡 **{say('Best: {choice}', choice=text.choice(best))}**",
        *(f"-# {note}" for note in notes),
    ]


def slip_line(box: Box) -> str | None:
    """What the last flip added to the expected score, if another would have added less."""
    if not box.flips:
        return None
    flip = box.flips[-1]
    roll = box.rolls[len(box.flips) - 1]
    options = solve(box.mode).options(box.standing | flip, roll)
    best = min(options, key=options.__getitem__)
    if not (cost := options[flip] - options[best]):
        return None
    sentence = say(
        "⚠️ Flipping {choice} was a mistake. With {best}, your score would be {amount} lower, on "
        "average.",
        choice=text.flip(flip),
        amount=text.cost(cost),
        best=text.choice(best),
    )
    return text.small(sentence)
