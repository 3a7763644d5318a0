"""The trophies, the finales and the leaderboards' rows are what a recount gives."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from bot.ui.buttons import PartyMove, PartyVerb, ResultsPage, write
from tests.world import text
from tools import recount

LONG_PARTY_SECONDS = 180
FINALE_SECONDS = 3600


class Trophy(NamedTuple):
    """A trophy says whom a card should name as winners, once its edit has landed."""

    winners: list
    players: set
    """If one of these is deleted or excluded before the edit lands, it may name others."""


@dataclass
class Finale:
    is_owed: bool
    until: float = 0
    """After this time it is no longer news."""
    was_held_back: bool = False
    """Whether it has had to wait, to keep under Discord's rate limit."""


def _kinds(game):
    if game.kind != "public":
        return {game.kind}
    kinds = set()
    if game.is_challenge:
        kinds.add("challenge")
    elif len(game.people) > 1:
        kinds.add("group")
    if len(game.people) < len(game.seats):
        kinds.add("bots")
    return kinds or {"solo"}


class ResultCheck:
    def __init__(self, club):
        self._club = club
        self._ended = set()
        self._excluded = set()
        self._finales = {}
        """The key is the id of a party that has ended."""
        self._party_wins = {}
        """This says whether each entry won, as judged when its party ended."""
        self._party_scores = {}
        """These are the scores that held a rank in each finished party, when it ended."""
        self._trophies = {}
        """The key is the id of a game or a party whose card has yet to be checked."""

    def check(self):
        club, stored = self._club, self._club.stored
        self._drop_trophies_in_doubt()
        for game in stored.games.values():
            if game.phase in ("finished", "stopped", "abandoned") and game.id not in self._ended:
                self._end_game(game)
        for party in stored.parties:
            if party.stage in ("finished", "stopped") and party.id not in self._ended:
                self._end_party(party)
        self._check_trophies()
        self._check_finales()
        results = recount.results(stored.games.values(), self._party_wins, stored.counts)
        recount.check_leaderboards(club.world.settings.database, results, club.today())

    def check_answer(self, answer):
        """A finished party's list keeps its ranks, whoever is excluded or deleted afterwards."""
        pressed = self._club.pressed
        is_list = isinstance(pressed, ResultsPage) or (
            isinstance(pressed, PartyMove) and pressed.verb is PartyVerb.RESULTS
        )
        if is_list and pressed.game in self._party_scores and "### Results" in text(answer):
            scores = self._party_scores[pressed.game]
            rows = re.findall(r"(?m)^`?(\S)\S* .* · scored ([\d,]+)$", text(answer))
            shown = [
                ("🥇🥈🥉4".index(mark) + 1, int(score.replace(",", ""))) for mark, score in rows
            ]
            assert shown == [(scores.index(each) + 1, each) for each in scores], text(answer)
            self._club.seen["party's ranks"] += 1

    def _drop_trophies_in_doubt(self):
        """A deletion can change whom a waiting edit names. At a party, so can an exclusion."""
        changed = self._excluded ^ self._club.excluded()
        self._excluded = self._club.excluded()
        deleted = self._club.stored.deleted
        for key, trophy in list(self._trophies.items()):
            is_party = key in self._finales
            if deleted in trophy.players or (is_party and changed & trophy.players):
                del self._trophies[key]

    def _end_game(self, game):
        self._ended.add(game.id)
        if game.phase == "finished":
            if not (game.instant_win and game.boxes[-1].score == 0):
                assert len(game.boxes) == game.rounds * len(game.seats), "a box is missing"
            if game.kind != "party" and all(box.rolls for box in game.boxes):
                self._club.seen.update(_kinds(game))
        if game.kind in recount.AT_A_TABLE and len(game.seats) > 1:
            winners = [game.seats[number] for number in recount.table_winners(game)]
            players = {seat.user_id for seat in game.seats if seat.user_id}
            self._trophies[game.id] = Trophy(winners, players)

    def _end_party(self, party):
        self._ended.add(party.id)
        entries = [game for game in self._club.stored.games.values() if game.party_id == party.id]
        outcome = recount.PartyOutcome([], {}, [])
        if party.stage == "finished":
            outcome = recount.party_outcome(entries, self._excluded)
            self._party_scores[party.id] = outcome.scores
        players = {game.seats[0].user_id for game in entries if game.seats[0].user_id}
        self._trophies[party.id] = Trophy(outcome.winners, players)
        self._party_wins |= outcome.wins
        is_owed = bool(outcome.wins) and party.deadline - party.opened_at > LONG_PARTY_SECONDS
        self._finales[party.id] = Finale(is_owed, party.deadline + FINALE_SECONDS)
        if outcome.wins:
            self._club.seen["party"] += 1
        if is_owed:
            self._club.seen["finale"] += 1

    def _finales_of(self, party_id):
        button = write(PartyMove(party_id, PartyVerb.NEXT))
        return [card_id for card_id, offered in self._club.offered.items() if button in offered]

    def _check_finales(self):
        for party_id, finale in self._finales.items():
            sent = len(self._finales_of(party_id))
            if not finale.is_owed:
                assert sent == 0, f"party {party_id} was owed no finale"
            elif sent == 0 and self._club.is_pacing():
                finale.was_held_back = True
            elif sent == 0 and finale.was_held_back:
                assert self._club.now() >= finale.until, f"party {party_id} has no finale"
            else:
                assert sent == 1, f"party {party_id} has {sent} finales"

    def _check_trophies(self):
        club = self._club
        homes = club.stored.games | {party.id: party for party in club.stored.parties}
        for key, trophy in list(self._trophies.items()):
            home = homes.get(key)
            if home and club.is_pending(home.message_id):
                continue
            del self._trophies[key]
            assert home, f"{key} has gone before its card showed its end"
            for card_id in {home.message_id, *self._finales_of(key)} - club.deleted:
                card = club.card(home.channel_id, card_id)
                assert card, f"{key} has no card"
                self._check_trophy(card, trophy.winners)

    def _check_trophy(self, card, winners):
        lines = [line for line in text(card).splitlines() if "🏆" in line]
        if not winners:
            assert lines == [], "nobody won"
            return
        assert len(lines) == 1, f"there should be one trophy:\n{text(card)}"
        named = {each.name for each in self._club.people if each.name in lines[0]}
        assert named == {seat.name for seat in winners if seat.user_id}, lines[0]
        assert lines[0].count("🤖") == len([seat for seat in winners if seat.level]), lines[0]
