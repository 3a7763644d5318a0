"""The trophy lines, and the rows of `results` and `totals`, are what the referee says."""

from collections import Counter, defaultdict

from bot.ui.buttons import PartyMove, PartyVerb, write
from tests.stateful import referee
from tests.world import text

AT_A_TABLE = ("public", "relaxed")
LONG_PARTY_SECONDS, FINALE_SECONDS = 180, 3600


def _people(game):
    return [seat for seat in game.seats if not seat.level]


def _winners(game):
    if game.phase != "finished":
        return set()
    forfeited = {seat.number for seat in game.seats if seat.absence == "forfeited"}
    return referee.table_winners(game.boxes, len(game.seats), forfeited, game.instant_win)


def _kinds(game):
    if game.kind != "public":
        return {game.kind}
    kinds = {"challenge" if game.is_challenge else "group" if len(_people(game)) > 1 else "solo"}
    return kinds if len(_people(game)) == len(game.seats) else (kinds - {"solo"}) | {"bots"}


class ResultCheck:
    def __init__(self, club):
        self._club, self._ended, self._rolled = club, set(), set()
        self._excluded, self._homes = set(), {}
        self._finales = {}
        """By party, how many finales it is owed, and when that stops being news."""
        self._party_wins = {}
        """By entry, whether it won. None for someone excluded, of whom the rules say nothing."""
        self._trophies = {}
        """By card, the winning seats that it should name once its edit has landed."""

    def check(self):
        games, parties = self._club.stored.games, self._club.stored.parties
        excluded, self._excluded = self._excluded, self._club.excluded()
        if self._club.stored.deleted or excluded != self._excluded:
            self._trophies.clear()  # an edit that is still waiting will name others
        self._rolled |= {
            game.id for game in games.values() if any(box.is_rolled for box in game.boxes)
        }
        self._rolled |= {
            game.id for game in games.values() if game.phase == "closed"
        }  # wiped by a deletion
        for game in games.values():
            if game.phase in ("finished", "stopped") and game.id not in self._ended:
                self._end_game(game)
        for party in parties:
            if (home := self._homes.get(party.id)) != party.message_id:
                self._trophies.pop(
                    (party.channel_id, home), None
                )  # that copy only links to the new one
            self._homes[party.id] = party.message_id
            if party.stage in ("finished", "stopped") and party.id not in self._ended:
                self._end_party(
                    party, [game for game in games.values() if game.party_id == party.id]
                )
        self._check_trophies()
        self._check_rows(games)
        self._check_totals()
        self._check_finales()

    def _end_game(self, game):
        self._ended.add(game.id)
        if game.phase == "finished":
            is_cut_short = game.instant_win and game.boxes[-1].score == 0
            assert is_cut_short or len(game.boxes) == game.rounds * len(game.seats), (
                "a box is missing"
            )
            if game.kind != "party" and all(box.is_rolled for box in game.boxes):
                self._club.seen.update(_kinds(game))
        if game.kind in AT_A_TABLE and len(game.seats) > 1:
            self._trophies[game.channel_id, game.message_id] = [
                game.seats[n] for n in _winners(game)
            ]

    def _end_party(self, party, entries):
        self._ended.add(party.id)
        listed = {game.id: game for game in entries if game.seats[0].user_id not in self._excluded}
        boxes = {game.id: game.boxes for game in listed.values() if game.phase == "finished"}
        won = referee.party_winners(boxes) if party.stage == "finished" else set()
        for card_id in (party.message_id, *self._finales_of(party.id)):
            self._trophies[party.channel_id, card_id] = [listed[each].seats[0] for each in won]
        self._finales[party.id] = 0, 0
        if won and len(listed.keys() & self._rolled) > 1:
            owed = int(party.deadline - party.opened_at > LONG_PARTY_SECONDS)
            self._finales[party.id] = owed, party.deadline + FINALE_SECONDS
            self._club.seen.update(party=1, finale=owed)
            for game in entries:
                if game.id in self._rolled:
                    self._party_wins[game.id] = game.id in won if game.id in listed else None

    def _finales_of(self, party_id):
        button = write(PartyMove(party_id, PartyVerb.NEXT))
        return [card_id for card_id, offered in self._club.offered.items() if button in offered]

    def _check_finales(self):
        for party_id, (owed, until) in self._finales.items():
            sent = len(self._finales_of(party_id))
            may_lack = self._club.now() >= until or self._club.is_pacing()
            assert sent == owed or (sent < owed and may_lack), (
                f"party {party_id} has {sent} finales"
            )

    def _check_trophies(self):
        for where in [each for each in self._trophies if not self._club.is_pending(each[1])]:
            seats, card = self._trophies.pop(where), self._club.card(*where)
            if card is None:
                continue
            lines = [line for line in text(card).splitlines() if "🏆" in line]
            assert len(lines) == bool(seats), f"wrong number of trophies:\n{text(card)}"
            for line in lines:
                named = {each.name for each in self._club.people if each.name in line}
                won = {seat.name for seat in seats if seat.user_id}
                bots = sum(bool(seat.level) for seat in seats)
                assert (named, line.count("🤖")) == (won, bots), (
                    f"{line} should name {won} and {bots} bots"
                )

    def _check_rows(self, games):
        results = set()
        for game in games.values():
            if game.kind not in (*AT_A_TABLE, "party"):
                continue
            counted = self._club.stored.counted(game)
            for number, box in enumerate(game.boxes):
                if (
                    box.is_rolled
                    and box.is_over
                    and (user_id := counted.get(number % len(game.seats)))
                ):
                    results.add((game.id, "box", number, user_id, game.mode, box.score))
            if len(_people(game)) > 1 and (won := _winners(game)):
                results |= {
                    (game.id, "game", n, user, game.mode, n in won) for n, user in counted.items()
                }
            if counted and self._party_wins.get(game.id) is not None:
                results.add((game.id, "game", 0, counted[0], game.mode, self._party_wins[game.id]))
        rows = self._club.stored.results
        rows = {
            row for row in rows if row[1] == "box" or self._party_wins.get(row[0], 0) is not None
        }
        assert rows == results, f"results has {rows - results} and lacks {results - rows}"

    def _check_totals(self):
        sums = defaultdict(Counter)
        for _, kind, _, user_id, mode, value in self._club.stored.results:
            box = {"boxes": 1, "points": value, "shuts": int(value == 0)}
            sums[user_id, mode].update(box if kind == "box" else {"games": 1, "wins": value})
        columns = ("boxes", "points", "shuts", "games", "wins")
        due = {(*key, *[each[column] for column in columns]) for key, each in sums.items()}
        rows = set(self._club.stored.totals)
        assert rows == due, f"totals has {rows - due} and lacks {due - rows}"
