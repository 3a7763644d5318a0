"""The review of a finished game."""

from collections.abc import Sized
from fractions import Fraction
from math import ceil

from bot.game.box import Ending
from bot.game.review import Decision, Review, Step
from bot.game.solver import Choice
from bot.game.table import Table
from bot.ui import text
from bot.ui.buttons import ReviewPage
from bot.ui.hint import hint_card as hint_card
from bot.ui.layout import Accent, Part, View, card, lines, pager, rule

BOXES_PER_PAGE = 2

_QUITS = {Ending.GAVE_UP: "Gave up", Ending.IDLE: "Ran out of time", Ending.LEFT: "Left"}


def last_page(reviews: Sized) -> int:
    return ceil(len(reviews) / BOXES_PER_PAGE)


def review_card(table: Table, seat: int, reviews: dict[int, Review], page: int, *, own: bool) -> View:
    """`reviews` holds each box that the seat rolled, by its round."""
    name, last, rounds = text.seat_name(table.game, seat), last_page(reviews), table.game.rules.rounds
    boxes: list[Part] = []
    for number, each in list(reviews.items())[(page - 1) * BOXES_PER_PAGE : page * BOXES_PER_PAGE]:
        title = f"**Box {number} · scored {each.box.score}**" if rounds > 1 else None
        boxes += [rule(), lines(title, *map(_step, each.steps), _ending(each))]
    unrolled = len(table.game.boxes_of(seat)) - len(reviews)
    return card(
        Accent.WOOD,
        lines(
            f"-# Review · {name}" + (f" · page {page} of {last}" if last > 1 else ""),
            f"**{verdict(list(reviews.values()), 'your' if own else 'their')}**",
            "-# Par is what perfect play averages.",
            f"-# This leaves out {text.count(unrolled, 'box', 'boxes')} never rolled." if unrolled else None,
            "-# ✅ best · ⚠️ cost points · ▫️ no choice",
        ),
        *boxes,
        *pager(page, last, [ReviewPage(table.id, page - 1), ReviewPage(table.id, page + 1)]),
    )


def verdict(reviews: list[Review], whose: str) -> str:
    """The dice take up the rounding, so that the three figures add up as shown."""
    score = sum(each.box.score for each in reviews)
    par = round(sum((each.par for each in reviews), Fraction()), 1)
    choices = round(sum((each.choices for each in reviews), Fraction()), 1)
    dice = score - par - choices
    luck = f"the dice {text.points(dice)}" if dice >= 0 else f"the dice saved {text.points(-dice)}"
    return f"Scored {score}, par is {text.points(par)}: {whose} choices cost {text.points(choices)}, {luck}"


def _step(step: Step) -> str:
    decisions = [each for each in (step.dice_decision, step.flip_decision) if each]
    mark = "⚠️" if any(each.cost for each in decisions) else "✅" if decisions and step.flip else "▫️"
    played = f" → flipped **{text.flip(step.flip)}**" if step.flip else ""
    notes = [f"-# {_note(each)}" for each in decisions if each.chosen != each.best]
    return "\n".join([f"{mark} {text.roll(step.roll)}{played}", *notes])


def _note(decision: Decision) -> str:
    chosen, best = _choice(decision.chosen), _choice(decision.best)
    if decision.for_target is not None:
        goal = f"reaching {decision.for_target} or less" if decision.for_target else "shutting the box"
        return f"{chosen} was best for {goal}"
    return f"{best} was best: {chosen} cost {text.cost(decision.cost)}"


def _choice(choice: Choice) -> str:
    return text.count(choice, "die", "dice") if isinstance(choice, int) else text.flip(choice)


def _ending(each: Review) -> str:
    box = each.box
    if box.ending is Ending.SHUT:
        return "🎉 Shut the box!"
    if box.ending is Ending.STUCK:
        return f"Stuck with {text.tiles(box.standing)}"
    quit_ = _QUITS.get(box.ending or Ending.SKIPPED, "Skipped")
    return f"⚠️ {quit_} with {text.tiles(box.standing)}\n-# Not playing on cost {text.cost(each.abandoning)}"
