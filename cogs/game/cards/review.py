"""The review of a finished game."""

from collections.abc import Sized
from decimal import Decimal
from fractions import Fraction
from math import ceil

from bot.game.box import Ending
from bot.game.errors import translatable
from bot.game.review import Chase, Decision, Review, Step
from bot.game.table import Table
from bot.ui import text
from bot.ui.buttons import ReviewOf
from bot.ui.layout import Accent, Part, View, card, lines, menu, pager, rule
from bot.ui.names import seat_name, seat_names
from bot.ui.words import number, say

BOXES_PER_PAGE = 2

_QUITS = {
    Ending.GAVE_UP: translatable("Gave up with {tiles} open"),
    Ending.IDLE: translatable("Ran out of time with {tiles} open"),
    Ending.LEFT: translatable("Left with {tiles} open"),
    Ending.SKIPPED: translatable("Missed this turn, with {tiles} open"),
}


def last_page(reviews: Sized) -> int:
    return ceil(len(reviews) / BOXES_PER_PAGE)


def review_card(
    table: Table, seat: int, reviews: dict[int, Review], page: int, *, teach: bool = True
) -> View:
    """`reviews` holds each of the seat's turns, by its round."""
    name = seat_name(table.game, seat)
    last = last_page(reviews)
    boxes: list[Part] = []
    for round_, each in list(reviews.items())[(page - 1) * BOXES_PER_PAGE : page * BOXES_PER_PAGE]:
        title = say("**Round {number}: scored {score}**", number=round_, score=each.box.score)
        steps = [_step(step, each) for step in each.steps]
        boxes += [
            rule(),
            lines(title if table.game.rules.rounds > 1 else None, *steps, _ending(each)),
        ]
    paging = [f"{page}/{last}"] if last > 1 else []
    return card(
        Accent.WOOD,
        lines(
            text.small(" · ".join([say("Review"), name, *paging])),
            _verdict(list(reviews.values())),
            text.small(say("✅ best · ⚠️ added points · ▫️ no choice")) if teach else None,
        ),
        *boxes,
        *pager(page, last, [ReviewOf(table.id, seat, page + step) for step in (-1, 1)]),
        *_seats(table, seat, page),
    )


def _seats(table: Table, chosen: int, page: int) -> list[Part]:
    """A menu of all who had a turn. The numbers tell long names apart."""
    names = seat_names(table.game)
    labels = {str(n): f"{n + 1} · {name}" for n, name in enumerate(names) if table.game.boxes_of(n)}
    return (
        [menu(ReviewOf(table.id, chosen, page), labels, str(chosen), slot=1)]
        if len(labels) > 1
        else []
    )


def _verdict(reviews: list[Review]) -> str:
    """The mistakes are the sum of the lines as shown.

    Luck takes up the rounding, so that it all adds up.
    """
    score = sum(each.box.score for each in reviews)
    par = text.rounded(sum((each.par for each in reviews), Fraction()), 2)
    decisions = [
        d for each in reviews for s in each.steps for d in (s.dice_decision, s.flip_decision) if d
    ]
    costs = [*(each.cost for each in decisions), *(each.abandoning for each in reviews)]
    mistakes = sum(text.rounded(cost, 2) for cost in costs) + Decimal("0.00")
    luck = score - par - mistakes
    figures = text.column([number(par), text.signed(mistakes), text.signed(luck)])
    words = [
        say("perfect play's average"),
        say("from mistakes"),
        say("from bad luck") if luck >= 0 else say("from good luck"),
    ]
    return "\n".join(
        [
            "### " + say("Scored {score}", score=score),
            *map(" ".join, zip(figures, words, strict=True)),
        ]
    )


def _step(step: Step, box: Review) -> str:
    """Short, so that no sum wraps on a phone."""
    pairs = [(step.dice_decision, step.dice_chase), (step.flip_decision, step.flip_chase)]
    decisions = [(decision, chase) for decision, chase in pairs if decision]
    is_dropped = not step.flip and box.box.ending is not Ending.STUCK
    if is_dropped or any(each.cost for each, _ in decisions):
        mark = "⚠️"
    else:
        mark = "⚖️" if step.dice_chase or step.flip_chase else "✅" if decisions else "▫️"
    if step.flip:
        played = f"**{text.flip(step.flip)}**"
    else:
        played = say("not played") if is_dropped else say("nothing fits")
    notes = [note for decision, chase in decisions for note in _notes(decision, chase)]
    return "\n-# ".join([f"{mark} {text.roll(step.roll)}: {played}", *notes])


def _notes(decision: Decision, chase: Chase | None) -> list[str]:
    notes = []
    chosen = text.choice(decision.chosen)
    if decision.cost:
        best = text.choice(decision.best)
        points = text.cost(decision.cost)
        notes.append(
            say("{best} was better on average. This added {points}.", best=best, points=points)
        )
    elif chase:
        notes.append(say("{choice} was best on average.", choice=chosen))
    if chase:
        if chase.target:
            sentence = translatable(
                "{best} was best for {score} or less: {best_chance} chance, against {chance}"
            )
        else:
            sentence = translatable(
                "{best} was best for shutting the box: {best_chance} chance, against {chance}"
            )
        chances = {
            "best_chance": text.percent(chase.best_chance),
            "chance": text.percent(chase.chance),
        }
        notes.append(say(sentence, best=text.choice(chase.best), score=chase.target, **chances))
    elif decision.for_target:
        notes.append(
            say("{choice} was best for {score} or less", choice=chosen, score=decision.for_target)
        )
    elif decision.for_target is not None:
        notes.append(say("{choice} was best for shutting the box", choice=chosen))
    return notes


def _ending(each: Review) -> str:
    box = each.box
    if box.ending is Ending.SHUT:
        return say("🎉 Shut the box!")
    if box.ending not in _QUITS:
        return text.open_tiles(box.standing)
    cost = say("Stopping early added {points}.", points=text.cost(each.abandoning))
    mark = "" if box.open_roll else "⚠️ "  # the roll that was left unplayed has it already
    return f"{mark}{say(_QUITS[box.ending], tiles=text.tiles(box.standing))}\n-# {cost}"
