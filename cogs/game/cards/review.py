"""This is the review of a finished game: each roll, what was chosen, and what would have been
better.
"""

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
from bot.ui.words import plural, say

BOXES_PER_PAGE = 2

_BEST, _MISTAKE, _TRADE_OFF, _NO_CHOICE = "✅", "⚠️", "⚖️", "▫️"
_LEGEND = {
    _BEST: translatable("best choice"),
    _MISTAKE: translatable("mistake"),
    _TRADE_OFF: translatable("best on average, but not the best chance to lead"),
    _NO_CHOICE: translatable("no choice"),
}
_QUITS = {
    Ending.GAVE_UP: translatable("Gave up with {tiles} still open"),
    Ending.IDLE: translatable("Ran out of time with {tiles} still open"),
    Ending.LEFT: translatable("Left with {tiles} still open"),
    Ending.SKIPPED: translatable("Missed this round, with {tiles} still open"),
}


def last_page(reviews: Sized) -> int:
    return ceil(len(reviews) / BOXES_PER_PAGE)


def review_card(
    table: Table, seat: int, reviews: dict[int, Review], page: int, *, is_own: bool
) -> View:
    """Draw a page of one seat's review. `reviews` holds each of its boxes, by round."""
    stories = []
    for round_, each in list(reviews.items())[(page - 1) * BOXES_PER_PAGE : page * BOXES_PER_PAGE]:
        story = [line for step in each.steps for line in _step(step, each)] + _ending(each)
        if table.game.rules.rounds > 1:
            story.insert(
                0, say("Round {round}: scored **{score}**", round=round_, score=each.box.score)
            )
        stories.append(story)
    marks = {line.split()[0] for story in stories for line in story}
    legend = [
        text.unbroken(f"{mark} ") + say(words) for mark, words in _LEGEND.items() if mark in marks
    ]
    name = None if is_own else seat_name(table.game, seat)
    return card(
        Accent.WOOD,
        lines(text.small(say("Review")), *_verdict(list(reviews.values()), name)),
        *(part for story in stories for part in (rule(), lines(*story))),
        *([lines(text.small(" · ".join(legend)))] if legend else []),
        *pager(
            page, last_page(reviews), [ReviewOf(table.id, seat, page + step) for step in (-1, 1)]
        ),
        *_seats(table, seat, page),
    )


def _seats(table: Table, chosen: int, page: int) -> list[Part]:
    """Return a menu of all who played."""
    names = seat_names(table.game)
    labels = {str(n): name for n, name in enumerate(names) if table.game.boxes_of(n)}
    if len(labels) < 2:
        return []
    return [
        lines(text.small(say("Review another player:"))),
        menu(ReviewOf(table.id, chosen, page), labels, str(chosen), slot=1),
    ]


def _verdict(reviews: list[Review], name: str | None) -> list[str]:
    """Explain the total score. The mistakes are added up as their own lines show them."""
    score = sum(each.box.score for each in reviews)
    par = text.rounded(sum((each.par for each in reviews), Fraction()), 1)
    costs = [each.abandoning for each in reviews]
    for step in (step for each in reviews for step in each.steps):
        costs += [each.cost for each in (step.dice_decision, step.flip_decision) if each]
    mistakes = sum((text.rounded(cost, 1) for cost in costs), Decimal())
    if name:
        title = say("Why {name} scored {score}", name=name, score=score)
    else:
        title = say("Why you scored {score}", score=score)
    rounds = plural(
        "The first figure is what the perfect bot averages in {n} round.",
        "The first figure is what the perfect bot averages in {n} rounds.",
        len(reviews),
    )
    return [
        f"### {title}",
        f"-# {rounds}",
        *text.as_a_sum(par, mistakes, text.rounded(score, 1), say("the final score")),
    ]


def _step(step: Step, review: Review) -> list[str]:
    """Tell one roll. If the number of dice was a choice, that has a line of its own first."""
    told = []
    if step.dice_decision:
        chose = (
            say("Chose one die, not two") if len(step.roll) == 1 else say("Chose two dice, not one")
        )
        told += _judged(chose, step.dice_decision, step.dice_chase)
    roll = text.in_short(review.box.mode, step.roll)
    if step.flip:
        played = say("Rolled {roll}, flipped **{tiles}**", roll=roll, tiles=text.flip(step.flip))
    elif review.box.ending is Ending.STUCK:
        played = say("Rolled {roll}, and nothing fits", roll=roll)
    else:
        played = say("Rolled {roll}, and did not flip", roll=roll)
    if not step.flip and review.box.ending is not Ending.STUCK:
        return [*told, f"🎲 {played}"]
    return told + _judged(played, step.flip_decision, step.flip_chase)


def _judged(line: str, decision: Decision | None, chase: Chase | None) -> list[str]:
    if decision is None:
        return [f"{_NO_CHOICE} {line}"]
    notes = []
    mark = _TRADE_OFF if chase else _BEST
    if decision.cost:
        mark = _MISTAKE
        notes.append(
            say(
                "**{best}** was better. On average, the score would have been {amount} lower.",
                best=text.choice(decision.best),
                amount=text.cost(decision.cost),
            )
        )
    if chase:
        notes.append(_better_for_the_target(chase))
    elif decision.for_target:
        notes.append(
            say(
                "A score of {score} or less would lead, and this move gave the best chance of "
                "that.",
                score=decision.for_target,
            )
        )
    elif decision.for_target is not None:
        notes.append(say("That gave the best chance to shut the box."))
    return [f"{mark} {line}", *(f"-# {note}" for note in notes)]


def _better_for_the_target(chase: Chase) -> str:
    values = {
        "best": text.choice(chase.best),
        "best_chance": text.percent(chase.best_chance),
        "chance": text.percent(chase.chance),
    }
    if chase.target:
        return say(
            "A score of {score} or less would lead. "
            "The chance of that was {best_chance} with **{best}**, and {chance} with this move.",
            score=chase.target,
            **values,
        )
    return say(
        "The chance to shut the box was {best_chance} with **{best}**, and {chance} with this "
        "move.",
        **values,
    )


def _ending(review: Review) -> list[str]:
    box = review.box
    if box.ending is Ending.SHUT:
        return [say("🎉 Shut the box!")]
    if box.ending not in _QUITS:
        return [text.open_tiles(box.standing)]
    cost = say(
        "Playing on was better. On average, the score would have been {amount} lower.",
        amount=text.cost(review.abandoning),
    )
    return [f"{_MISTAKE} {say(_QUITS[box.ending], tiles=text.tiles(box.standing))}", f"-# {cost}"]
