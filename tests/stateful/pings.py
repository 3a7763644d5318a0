"""Each ping is answered, edited or still waited on, and nobody loses a turn unawares."""

import re
from typing import NamedTuple

from bot.ui.buttons import Move


class Call(NamedTuple):
    """A call is a ping for a challenge or a turn."""

    game_id: int
    boxes: int
    """This is how many boxes the game had, which is 0 for a challenge."""
    words: str | None
    """These are its first words, unless its wait was over before they could be read."""


def _mentioned(card):
    return {int(each) for each in re.findall(r"<@(\d+)>", card.content)}


class PingCheck:
    def __init__(self, club):
        self._club = club
        self._keys = {}
        """This is the outbox's key for each message that it has sent."""
        self._calls = {}
        """The key is the id of a ping that has yet to be taken down."""
        self._ended = set()
        self._owed = {}
        """For each relaxed game that has just ended, these people are to be told."""
        self._unseen_from = {}
        """For each game whose card is deleted, this is the first box that it never showed."""

    def check(self):
        club = self._club
        sent = dict(club.world.query("SELECT message_id, key FROM outbox WHERE message_id"))
        new = {card_id: key for card_id, key in sent.items() if card_id not in self._keys}
        self._keys |= new
        cards = {card.id: card for card in club.cards() if not card.ephemeral and _mentioned(card)}
        assert cards.keys() <= self._keys.keys(), "a ping was sent twice, or not by the outbox"
        for card_id, key in new.items():
            self._note(card_id, key, cards.get(card_id))
        for game in club.stored.games.values():
            if game.id not in self._ended:
                self._follow(game)
        if not club.is_pacing():
            self._check_calls(cards)
            self._check_endings(cards)

    def _note(self, card_id, key, card):
        sort, game_id, boxes, *_ = key.split(":")
        if sort == "ping":
            is_waiting = card and self._is_waiting(int(game_id), int(boxes))
            words = card.content if is_waiting else None
            self._calls[card_id] = Call(int(game_id), int(boxes), words)

    def _sent(self, prefix):
        return [card_id for card_id, key in self._keys.items() if key.startswith(prefix)]

    def _is_waiting(self, game_id, boxes):
        game = self._club.stored.games.get(game_id)
        if not game or len(game.boxes) != boxes:
            return False
        return game.phase == "lobby" or (game.phase == "playing" and not game.boxes[-1].rolls)

    def _follow(self, game):
        club = self._club
        if game.message_id in club.deleted:
            self._check_unseen_turns(game)
        else:
            self._unseen_from.pop(game.id, None)
            assert game.phase != "abandoned", f"{game.id} was abandoned, though it was on show"
        if game.phase in ("lobby", "playing"):
            return
        self._ended.add(game.id)
        if game.phase == "abandoned":
            club.seen["abandoned"] += 1
        is_news = game.kind == "relaxed" and len(game.people) > 1 and game.phase != "closed"
        self._owed[game.id] = set()
        if is_news and club.settings.turn_pings:
            mover = club.actor if isinstance(club.pressed, Move) else None
            there = {seat.user_id for seat in game.people if seat.user_id and not seat.absence}
            self._owed[game.id] = there - {mover}

    def _check_unseen_turns(self, game):
        """Once a card is deleted, only a turn that was pinged for may run out."""
        first = self._unseen_from.setdefault(game.id, len(game.boxes))
        for number in range(first, len(game.boxes)):
            if "|idle|" in game.boxes[number].line:
                assert self._sent(f"ping:{game.id}:{number + 1}:"), (
                    f"box {number} of {game.id} was scored, and its player never knew of it"
                )

    def _check_calls(self, cards):
        """A ping that its player answered is deleted. Any other is edited, with its mention."""
        club = self._club
        for card_id, call in list(self._calls.items()):
            card, game = cards.get(card_id), club.stored.games.get(call.game_id)
            if card_id in club.deleted or not game:
                del self._calls[card_id]
            elif self._is_waiting(call.game_id, call.boxes):
                assert card, f"ping {card_id} has gone, though it is still waited on"
            elif self._was_answered(call, game):
                del self._calls[card_id]
                assert not card, f"ping {card_id} was answered, and still says {card.content!r}"
            else:
                del self._calls[card_id]
                assert card, f"ping {card_id} was not answered, and now leads nowhere"
                assert card.content != call.words, f"ping {card_id} still says {call.words!r}"
                club.seen["edited ping"] += 1

    def _was_answered(self, call, game):
        """Someone who has deleted their data counts as having answered."""
        if not call.boxes:
            return game.boxes or len(game.seats) < 2 or game.seats[1].absence != "invited"
        if not game.seats[(call.boxes - 1) % len(game.seats)].user_id:
            return True
        if len(game.boxes) < call.boxes:
            return False
        return not game.boxes[call.boxes - 1].line.startswith("|idle|")

    def _check_endings(self, cards):
        club = self._club
        for game_id, waiting in self._owed.items():
            sent = self._sent(f"result:{game_id}:")
            told = [waiting if each in club.deleted else _mentioned(cards[each]) for each in sent]
            assert told == [waiting] * bool(waiting), f"the end of {game_id} pinged {told}"
            club.seen["ping at the end"] += len(told)
        self._owed.clear()
