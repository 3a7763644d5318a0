"""The review of a finished game."""

from collections.abc import Sized
from fractions import Fraction
from math import ceil

from typing_extensions import deprecated

from bot.game.box import Ending
from bot.game.review import Chase, Decision, Review, Step
from bot.game.table import Table
from bot.ui import text
from bot.ui._words import number, say, translatable
from bot.ui.buttons import ReviewPage
from bot.ui.hint import hint_card as hint_card  # type: ignore[deprecated]
from bot.ui.layout import Accent, Part, View, card, lines, pager, rule

BOXES_PER_PAGE = 2

_QUITS = {
    Ending.GAVE_UP: translatable("Gave up with {tiles} open"),
    Ending.IDLE: translatable("Ran out of time with {tiles} open"),
    Ending.LEFT: translatable("Left with {tiles} open"),
    Ending.SKIPPED: translatable("Missed this turn, with {tiles} open"),
}


def last_page(reviews: Sized) -> int:
    return ceil(len(reviews) / BOXES_PER_PAGE)


def review_card(table: Table, seat: int, reviews: dict[int, Review], page: int, *, own: bool) -> View:
    """`reviews` holds each of the seat's boxes, by its round."""
    name, last = text.seat_name(table.game, seat), last_page(reviews)
    boxes: list[Part] = []
    for round_, each in list(reviews.items())[(page - 1) * BOXES_PER_PAGE : page * BOXES_PER_PAGE]:
        title = say("**Box {number} · scored {score}**", number=round_, score=each.box.score)
        steps = [_step(step, each) for step in each.steps]
        boxes += [rule(), lines(title if table.game.rules.rounds > 1 else None, *steps, _ending(each))]
    paging = [say("page {number} of {total}", number=page, total=last)] if last > 1 else []
    return card(
        Accent.WOOD,
        lines(
            text.small(" · ".join([say("Review"), name, *paging])),
            f"**{_verdict(list(reviews.values()), own)}**",
            text.small(say("Par is what perfect play averages. Lower is better.")),
            text.small(say("✅ best · ⚠️ cost points · ▫️ no choice")),
        ),
        *boxes,
        *pager(page, last, [ReviewPage(table.id, page - 1), ReviewPage(table.id, page + 1)]),
    )


@deprecated("`review_card` words this itself.")
def verdict(reviews: list[Review], whose: str) -> str:
    return _verdict(reviews, own=whose == "your")


def _verdict(reviews: list[Review], own: bool) -> str:
    """The dice take up the rounding, so that the three figures add up as shown."""
    score = sum(each.box.score for each in reviews)
    par = text.rounded(sum((each.par for each in reviews), Fraction()), 1)
    choices = text.rounded(sum((each.choices for each in reviews), Fraction()), 1)
    dice = score - par - choices
    sentence = {
        (True, True): translatable(
            "Scored {score}, par is {par}: your choices cost {choices}, the dice {dice}"
        ),
        (True, False): translatable(
            "Scored {score}, par is {par}: your choices cost {choices}, the dice saved {dice}"
        ),
        (False, True): translatable(
            "Scored {score}, par is {par}: their choices cost {choices}, the dice {dice}"
        ),
        (False, False): translatable(
            "Scored {score}, par is {par}: their choices cost {choices}, the dice saved {dice}"
        ),
    }[own, dice >= 0]
    return say(sentence, score=score, par=number(par), choices=number(choices), dice=number(abs(dice)))


def _step(step: Step, box: Review) -> str:
    pairs = [(step.dice_decision, step.dice_chase), (step.flip_decision, step.flip_chase)]
    decisions = [(decision, chase) for decision, chase in pairs if decision]
    is_dropped = not step.flip and box.box.ending is not Ending.STUCK
    mark = "⚠️" if is_dropped or any(each.cost for each, _ in decisions) else "✅" if decisions else "▫️"
    if step.flip:
        played = say(
            "Rolled {roll}, flipped **{tiles}**", roll=text.roll(step.roll), tiles=text.flip(step.flip)
        )
    elif is_dropped:
        played = say("Rolled {roll}, and did not play it", roll=text.roll(step.roll))
    else:
        played = say("Rolled {roll}: nothing fits", roll=text.roll(step.roll))
    notes = [_note(decision, chase) for decision, chase in decisions]
    return "\n-# ".join([f"{mark} {played}", *filter(None, notes)])


def _note(decision: Decision, chase: Chase | None) -> str | None:
    chosen = text.choice(decision.chosen)
    if chase:
        if chase.target:
            sentence = translatable(
                "{best} was best for {score} or less: {best_chance} chance, against {chance}"
            )
        else:
            sentence = translatable(
                "{best} was best for shutting the box: {best_chance} chance, against {chance}"
            )
        chances = {"best_chance": text.percent(chase.best_chance), "chance": text.percent(chase.chance)}
        return say(sentence, best=text.choice(chase.best), score=chase.target, **chances)
    if decision.chosen == decision.best:
        return None
    if decision.for_target:
        return say("{choice} was best for {score} or less", choice=chosen, score=decision.for_target)
    if decision.for_target is not None:
        return say("{choice} was best for shutting the box", choice=chosen)
    best, cost = text.choice(decision.best), text.cost(decision.cost)
    return say("{best} was best: {choice} cost {points} points", best=best, choice=chosen, points=cost)


def _ending(each: Review) -> str:
    box = each.box
    if box.ending is Ending.SHUT:
        return say("🎉 Shut the box!")
    if box.ending not in _QUITS:
        return text.open_tiles(box.standing)
    cost = say("Not playing on cost {points} points", points=text.cost(each.abandoning))
    mark = "" if box.open_roll else "⚠️ "  # the roll that was left unplayed has it already
    return f"{mark}{say(_QUITS[box.ending], tiles=text.tiles(box.standing))}\n-# {cost}"
