"""This module is the `Review` button, which shows privately how well a finished game was played."""

from bot.game import scorepad
from bot.game.errors import Refused
from bot.game.game import Game
from bot.game.review import review, with_chases
from bot.ui import refusals
from bot.ui.buttons import OpenReview, ReviewOf
from bot.ui.layout import View
from bot.workers import analyse
from cogs.game.cards.review import last_page, review_card
from cogs.game.messages import TableCog
from cogs.support.app import App
from cogs.support.reply import Reply


class ReviewCog(TableCog):
    """This cog opens a review, and turns its pages."""

    async def cog_load(self) -> None:
        self.app.gate.route(OpenReview, self._open_review)
        self.app.gate.route(ReviewOf, self._turn_to_seat)

    async def _open_review(self, reply: Reply, button: OpenReview) -> None:
        if not await self.messages.reopen(reply, await self.app.tables.get(button.game)):
            await reply.send(await review_page(self.app, reply, button.game, 1))

    async def _turn_to_seat(self, reply: Reply, control: ReviewOf) -> None:
        seat, page = (
            (int(reply.choice), 1) if reply.choice.isdecimal() else (control.seat, control.page)
        )
        await reply.edit(await review_page(self.app, reply, control.game, page, seat))


async def review_page(
    app: App, reply: Reply, game_id: int, page: int, seat: int | None = None
) -> View:
    table = await app.tables.get(game_id)
    game = table.game
    own = table.game.seat_of(reply.user_id)
    if own is None and not table.kind.is_public:
        raise Refused(refusals.NOT_YOURS)
    if seat is None:
        seat = _whose_boxes(game, own)
    elif not (game.is_over and seat < min(len(game.seats), len(game.boxes))):
        raise Refused(refusals.NOTHING_TO_REVIEW)
    boxes = enumerate(game.boxes_of(seat), 1)
    reviews = await analyse(lambda: {number: with_chases(review(box)) for number, box in boxes})
    if not 1 <= page <= last_page(reviews):
        raise refusals.no_such_page(last_page(reviews))
    return review_card(table, seat, reviews, page, is_own=seat == own)


def _whose_boxes(game: Game, own: int | None) -> int:
    """Pick the seat to review: the asker's own if they played, or else the best one that did."""
    best_first = [seat for _, seat in scorepad.ranking(game)]
    for seat in best_first if own is None else [own, *best_first]:
        if game.is_over and any(box.rolls or seat == own for box in game.boxes_of(seat)):
            return seat
    raise Refused(refusals.NOTHING_TO_REVIEW)
