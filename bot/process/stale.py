"""At a start, redraws the cards that a restore or `shutbox forget` has left behind their games."""

from contextlib import suppress

from bot.game.errors import NoSuchGame
from bot.storage import stale_cards
from bot.storage.errors import NotSaved
from bot.ui.notices import cleared_away_card
from cogs.support.app import App
from cogs.support.editor import Edit
from cogs.support.language import in_public


async def redraw_stale_cards(app: App) -> None:
    if (listed := await stale_cards.read(app.store.notes)) is None:
        return
    for table in app.tables.in_play.all():
        app.screens.redraw(table)
    for card in listed:
        app.background.start(_redraw(app, card), "redrawing a card", card.game_id)
    with suppress(NotSaved):
        await app.pings.repeat_all()
        await stale_cards.clear(app.store.notes)


async def _redraw(app: App, card: stale_cards.Card) -> None:
    async def clear_away(edit: Edit) -> None:
        with in_public(app.store, card.place.community_id, card.language):
            await edit(cleared_away_card())

    try:
        app.screens.redraw(await app.tables.get(card.game_id))
    except NoSuchGame:
        await app.screens.editor.edit(card.place, card.message_id, clear_away)
