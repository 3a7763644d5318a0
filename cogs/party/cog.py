"""This module is `/shutbox party`, and the buttons on its scoreboard.

An entrant's own moves are handled by `cogs.game.moves`, like anyone else's.
"""

import discord
from discord import app_commands

from bot.game.boards import PAGE_SIZE
from bot.game.errors import Refused
from bot.game.game import MAX_ROUNDS, Rules
from bot.game.party import MAX_MINUTES, Party, PartyIsOn, PartyResults, Stage
from bot.game.table import Place, Venue
from bot.ui import picker, refusals
from bot.ui.buttons import PartyMove, PartyReview, PartyVerb, ResultsPage
from bot.ui.words import say
from cogs.game.messages import TableCog, TableMessages
from cogs.game.review import review_page
from cogs.party.cards import close_party_card, last_page, party_is_on_card, results_card
from cogs.party.scoreboard import FINALE_SECONDS, Scoreboards
from cogs.support.app import MODE_CHOICES, App
from cogs.support.permissions import require_user_may_post
from cogs.support.reply import Reply, place_after


class PartyCog(TableCog):
    """This cog opens parties, lets people in, and shows their results."""

    def __init__(self, app: App, messages: TableMessages, scoreboards: Scoreboards) -> None:
        super().__init__(app, messages)
        self._scoreboards = scoreboards

    async def cog_load(self) -> None:
        self.app.gate.route(PartyReview, self._review)
        self.app.gate.route(PartyMove, self._click)
        self.app.gate.route(ResultsPage, self._results)
        self.app.parties.watchers.append(self._follow)
        for party in await self.app.parties.restore():
            self._scoreboards.redraw(party)
        for party in await self.app.store.parties.finished_since(self.app.clock() - FINALE_SECONDS):
            self._scoreboards.tell_end(party)

    @app_commands.command(description=picker.PARTY)
    @app_commands.describe(mode=picker.MODE, rounds=picker.PARTY_ROUNDS, minutes=picker.MINUTES)
    @app_commands.choices(mode=MODE_CHOICES)
    async def party(
        self,
        interaction: discord.Interaction,
        mode: str | None = None,
        rounds: app_commands.Range[int, 1, MAX_ROUNDS] = 3,
        minutes: app_commands.Range[int, 1, MAX_MINUTES] = 5,
    ) -> None:
        async with self.app.gate.answering(interaction, public=True) as reply:
            if not 1 <= minutes <= MAX_MINUTES:
                raise Refused(
                    "People can have from 1 to {minutes} minutes to join a party. "
                    "Pick a number in that range.",
                    minutes=str(MAX_MINUTES),
                )
            if reply.place.venue is Venue.DM:
                raise Refused(refusals.NOBODY_ELSE_HERE)
            await self._open(
                reply, reply.place, Rules(self.app.mode(reply.community_id, mode), rounds), minutes
            )

    async def _open(
        self, reply: Reply, place: Place, rules: Rules, minutes: int, series_id: int | None = None
    ) -> None:
        reply.game_id = reply.interaction.id
        now = self.app.clock()
        party = Party(
            id=reply.interaction.id,
            place=place,
            rules=rules,
            minutes=minutes,
            opener_id=reply.user_id,
            deadline=now + minutes * 60,
            language=reply.public_language,
            opened_at=now,
            series_id=series_id,
        )
        try:
            await self._scoreboards.post(reply, await self.app.parties.open(party))
        except PartyIsOn as refusal:
            await reply.send(party_is_on_card(refusal.party))

    async def _click(self, reply: Reply, button: PartyMove) -> None:
        parties = self.app.parties
        scoreboards = self._scoreboards
        clicked, results = await parties.get(button.game)
        if button.verb is PartyVerb.NEXT:  # a finale is no copy of the scoreboard
            await self._play_again(reply, clicked)
            return
        if not (party := await scoreboards.claim(reply, clicked)):
            return
        is_outdated = (
            party.is_over != (button.verb is PartyVerb.AGAIN)
            and button.verb is not PartyVerb.RESULTS
        )
        if is_outdated and reply.card_id == party.message_id:
            await scoreboards.refresh(reply, party)
            if button.verb is not PartyVerb.PLAY or not results.of(reply.user_id):
                return
        match button.verb:
            case PartyVerb.PLAY:
                entry = await parties.enter(party.id, reply.interaction.id, reply.seat)
                await self.messages.post(reply, entry)
            case PartyVerb.LAST_CALL if _would_end_unplayed(party, results, reply):
                await reply.send(close_party_card(party, results, reply.user_id))
            case PartyVerb.LAST_CALL:
                await parties.last_call(party.id, reply.user_id, moderator=reply.is_moderator)
                await scoreboards.refresh(reply, await parties.expire(party.id))
            case PartyVerb.YES_CLOSE:
                await parties.last_call(party.id, reply.user_id, moderator=reply.is_moderator)
                await parties.expire(party.id)
                await reply.conclude(say("Nobody else can join the party now."))
            case PartyVerb.RESULTS:
                if not party.place.may_post:  # only a click on the scoreboard can reach it there
                    await scoreboards.refresh(reply, party)
                await self._results(reply, ResultsPage(party.id, 0))
            case PartyVerb.AGAIN:
                await self._play_again(reply, party)
            case PartyVerb.SHOW:
                require_user_may_post(reply.interaction)
                await scoreboards.post(reply, party)

    async def _review(self, reply: Reply, button: PartyReview) -> None:
        party, results = await self.app.parties.get(button.game)
        if not party.is_over:  # a restored backup has brought it back
            await self._scoreboards.refresh(reply, party)
        elif own := results.of(reply.user_id):
            await reply.send(await review_page(self.app, reply, own.game_id, 1))
        else:
            raise Refused("You did not play in this party, so you have nothing to review.")

    async def _play_again(self, reply: Reply, party: Party) -> None:
        require_user_may_post(reply.interaction)
        place = place_after(reply, party.place)
        series_id = party.series_id or party.id
        await self._open(reply, place, party.rules, party.minutes, series_id)

    def _follow(self, before: Party, party: Party) -> None:
        if not before.is_over:
            self._scoreboards.tell_end(party)
        # The clocks would end the party too, but up to a second later.
        if before.stage is party.stage is Stage.LAST_CALL:
            self.app.background.start(
                self._end_if_all_have_finished(party), "ending the party", party.id
            )

    async def _end_if_all_have_finished(self, party: Party) -> None:
        _, results = await self.app.parties.get(party.id)
        if not results.playing:
            await self.app.parties.expire(party.id)

    async def _results(self, reply: Reply, button: ResultsPage) -> None:
        party, results = await self.app.parties.get(button.game)
        now = self.app.clock()
        if button.page:
            await reply.edit(
                results_card(
                    party, results, min(button.page, last_page(results)), reply.user_id, now=now
                )
            )
            return
        own = results.of(reply.user_id)
        position = results.listed.index(own) if own and own in results.listed else 0
        await reply.send(
            results_card(party, results, position // PAGE_SIZE + 1, reply.user_id, now=now)
        )


def _would_end_unplayed(party: Party, results: PartyResults, reply: Reply) -> bool:
    """Whether `Last call` would end a party at once that is empty, or that its opener has yet to
    play.
    """
    if party.stage is not Stage.OPEN or results.playing:
        return False
    if reply.user_id == party.opener_id:
        return results.of(reply.user_id) is None
    return reply.is_moderator and not results.entrants
