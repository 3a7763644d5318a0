"""The people in one channel.

They know only what the messages show, and try again when nothing comes.
"""

import asyncio
import random
import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Mapping
from datetime import date, datetime
from typing import Any, NamedTuple

from tools.wire import player
from tools.wire.messages import EPHEMERAL, Json, buttons, menus, text
from tools.wire.payloads import ALICE, CHANNEL, GUILD, ROLE
from tools.wire.rest import Interaction
from tools.wire.standin import DOUBLE_TAP_SECONDS, PRESS_GAP_SECONDS, StandIn

PLAYERS = 12
ADMIN = ALICE + PLAYERS
_MOVES = ("move:", "start_over:")


def move_on(message: Json) -> tuple[int, int] | None:
    """The game and the revision that a message shows, if it takes moves."""
    ids = [each.split(":") for each in buttons(message).values() if each.startswith(_MOVES)]
    return (int(ids[0][1]), int(ids[0][2])) if ids else None


def day_on(message: Json) -> date | None:
    """Return the day in the heading of a daily game or a daily post."""
    found = re.search(r"(?m)^(?:-#|###) .*?(\d+ \w{3} \d{4})", text(message))
    return datetime.strptime(f"{found[1]} Z", "%d %b %Y %z").date() if found else None


def finale_of(message: Json) -> int | None:
    """The party whose end a message tells, if it is not the scoreboard."""
    again = buttons(message).get("Play again", "")
    return int(again.split(":")[1]) if again and "[Go to the scoreboard]" in text(message) else None


class Confirmation(NamedTuple):
    user: int
    card: int
    click: int


class Regulars(ABC):
    guild: int | None = GUILD
    guest = False

    def __init__(self, discord: StandIn, number: int, seed: int) -> None:
        self.discord, self.number, self.channel = discord, number, CHANNEL + number
        self.random = random.Random(f"{seed}:{number}")
        self.host, self.friend = ALICE + number % PLAYERS, ALICE + (number + 1) % PLAYERS
        self.replies: list[Interaction] = []
        self.confirmed: list[Confirmation] = []
        self.repeat_chance = 0.0
        self.is_closing_time = False
        self.clicked: defaultdict[int, set[int]] = defaultdict(set)
        """For each game, the revisions on which anyone has clicked."""
        self._lost: set[str] = set()
        self.is_restored = False
        self.is_guarded = True
        """Whether the bot that is running has its double-tap guard on."""
        self.late_taps = 0
        """How many second taps have landed on a card that was already redrawn."""

    @abstractmethod
    async def step(self) -> None:
        """Do the next thing."""

    def outside_changes(self, game: int) -> int:
        """Return how often one of their games can have changed without a click on it."""
        return 0

    @property
    def place(self) -> dict[str, Any]:
        return {"channel": self.channel, "guild": self.guild, "guest": self.guest}

    @property
    def is_between_games(self) -> bool:
        return bool((card := self.card()) and player.is_over(card))

    def card(self) -> Json | None:
        """The lowest public message with buttons, but for a finale or a leaderboard."""
        messages = self.discord.rest.messages
        for each in reversed(self.discord.rest.posted_in[self.channel]):
            message = None if each in self._lost else messages.get(each)
            if (
                message
                and not message["flags"] & EPHEMERAL
                and buttons(message)
                and not finale_of(message)
                and not menus(message)
            ):
                return message
        return None

    def start_again(self, homes: set[str]) -> None:
        """After a restore, go back to the cards of the games that it has in play."""
        self._lost = set(self.discord.rest.posted_in[self.channel]) - homes
        self.is_restored = True
        self.clicked.clear()

    async def slash(self, user: int, name: str, **options: Any) -> Interaction:
        reply = await self.discord.slash(user, name, admin=user == ADMIN, **self.place, **options)
        self.replies.append(reply)
        if self.is_restored and name == "shutbox start" and reply.is_private:
            await self.slash(user, "shutbox board")
        return reply

    async def click(self, user: int, card: Json, label: str) -> Interaction:
        """Press a button. One press in ten is a double tap.

        Half of the second taps come at once, on the same button. The others land on the card as the
        first tap has redrawn it.
        """
        if move := move_on(card):
            # `Start over` works on a card that is a flip behind, and then takes the next revision.
            if label == "Start over" and move[1] in self.clicked[move[0]]:
                self.clicked[move[0]].add(move[1] + 1)
            self.clicked[move[0]].add(move[1])

        async def tap(after: float) -> Interaction:
            event = self.discord.click_event(user, card, buttons(card)[label], admin=user == ADMIN)
            times = 2 if self.random.random() < self.repeat_chance else 1
            return await self.discord.interact(event, times=times, after=after)

        luck = self.random.random()
        if luck < 0.05:
            replies = list(await asyncio.gather(tap(PRESS_GAP_SECONDS), tap(DOUBLE_TAP_SECONDS)))
        else:
            replies = [await tap(PRESS_GAP_SECONDS)]
            if luck < 0.1 and self.is_guarded:
                await self._tap_again(user, replies[0])
        self.replies += replies
        is_gone = (told := replies[0].message) and "has expired" in text(told)
        if self.is_restored and is_gone:  # a kill came before the card was redrawn
            found = await self.slash(self.host, "shutbox board")
            if found.is_private:
                self._lost.add(card["id"])
        elif self.is_restored and told and "Continue my game" in buttons(told):
            await self.discord.click(user, told, "Continue my game")
        return replies[0]

    async def _tap_again(self, user: int, first: Interaction) -> None:
        """Tap a move on the card that the first tap has redrawn, too soon to have seen it.

        It is not noted in `clicked`, so the audit fails if the guard lets it move the game.
        """
        card = first.message
        if not card or card["id"] != first.event["message"]["id"]:
            return
        if self.discord.pressed_at[user] != first.event["pressed_at"]:
            return  # They have pressed something in another channel since.
        flips = list(player.flips(card))
        label = flips[0] if flips else "Roll 2 dice"
        if buttons(card).get(label, "").startswith("move:"):
            self.late_taps += 1
            await self.discord.click(user, card, label, after=DOUBLE_TAP_SECONDS)

    async def find_game(self) -> None:
        """If the bot asks which, as when a kill kept a lobby from being shown, take any."""
        if asked := (await self.slash(self.host, "shutbox board")).message:
            await self.pick_any(self.host, asked)

    async def pick_any(self, user: int, card: Json) -> None:
        """Choose something from each of a card's menus."""
        for custom_id, values in menus(card).items():
            await self.discord.choose(user, card, custom_id, self.random.choice(values))

    async def confirm(self, user: int, card: Json, label: str) -> None:
        """Note the click before it is made, as the bot may die before it answers."""
        event = self.discord.click_event(user, card, buttons(card)[label], admin=user == ADMIN)
        self.confirmed.append(Confirmation(user, int(card["id"]), int(event["id"])))
        await self.discord.interact(event)

    async def move(self, user: int, card: Json) -> None:
        """A sensible move, or now and then giving up."""
        if "Yes, give up" in buttons(card):
            label = self.random.choice(["Yes, give up", "Keep playing"])
        elif "Give up" in buttons(card) and self.random.random() < 0.04:
            label = "Give up"
        else:
            label = player.choose(card)
        await self.click(user, card, label)

    async def play_in_private(self, user: int, card: Json) -> bool:
        """Make a move on a private card. False if it has none left to make."""
        if move_on(card := self.discord.current(card)):
            await self.move(user, card)
        return bool(move_on(self.discord.current(card)))


class Solo(Regulars):
    people, bots, pace = 1, 0, "live"

    async def step(self) -> None:
        if (card := self.card()) is None:
            pace = (
                {} if self.pace == "live" else {"pace": self.pace}
            )  # the first release has no such option
            await self.slash(self.host, "shutbox start", rounds=1 + self.number % 3, **pace)
        elif taken := re.search(r"(\d) of 8", text(card)):
            if int(taken[1]) < self.people:
                await self.click(self.friend, card, "Join")
            else:
                is_full = int(taken[1]) >= self.people + self.bots
                await self.click(self.host, card, "Start" if is_full else "Add bot")
        else:
            await self.move(player.whose_turn(card) or self.host, card)


class Browsers(Solo):
    """They have a server of their own, and open half of their games from its empty leaderboard."""

    guild = GUILD + 101

    def __init__(self, discord: StandIn, number: int, seed: int) -> None:
        super().__init__(discord, number, seed)
        discord.join(self.guild)

    async def click(self, user: int, card: Json, label: str) -> Interaction:
        """If the answer to `Play again` was lost, they can open a lobby beside their own game."""
        reply = await super().click(user, card, label)
        if reply.message and "Continue my game" in buttons(reply.message) and not self.is_restored:
            await self.discord.click(user, reply.message, "Continue my game")
        return reply

    async def step(self) -> None:
        card = self.card()
        if card and not (player.is_over(card) and self.random.random() < 0.5):
            await super().step()
        else:  # Nobody can win alone, so this board stays empty.
            board = (await self.slash(self.host, "shutbox leaderboard", board="wins")).message
            if board and "Start a game" in buttons(board):
                await self.click(self.host, board, "Start a game")


class Pair(Solo):
    people = 2


class PairAndBot(Pair):
    bots = 1


class Relaxed(Pair):
    pace = "relaxed"


class Chat(Pair):
    guild, guest = None, True


class Rivals(Regulars):
    """Every game is a challenge."""

    async def step(self) -> None:
        if (card := self.card()) is None or player.is_over(card):
            await self.slash(self.host, "shutbox start", opponent=self.friend)
        elif "Accept" in buttons(card):
            answers = [(self.friend, "Decline"), (self.host, "Withdraw")]
            answers = [each for each in answers if each[1] in buttons(card)]
            user, label = self.random.choice([*answers, *[(self.friend, "Accept")] * 12])
            await self.click(user, card, label)
        else:
            await self.move(player.whose_turn(card) or self.host, card)


class Leavers(Pair):
    """The friend deletes their data at any point in a game, and a stranger takes their place."""

    def __init__(self, discord: StandIn, number: int, seed: int) -> None:
        super().__init__(discord, number, seed)
        self.friend = ALICE + 10_000
        self._friends: defaultdict[int, set[int]] = defaultdict(set)
        """For each game, these are the friends who have pressed a button of it."""

    def outside_changes(self, game: int) -> int:
        """Each friend who was in the game, and has since left, vanishes from it once."""
        return len(self._friends[game] - {self.friend})

    async def click(self, user: int, card: Json, label: str) -> Interaction:
        if user != self.host and (move := move_on(card)):
            self._friends[move[0]].add(user)
        return await super().click(user, card, label)

    def replace_friend(self) -> int:
        """Returns the one who has left."""
        self.friend += 1
        return self.friend - 1

    async def step(self) -> None:
        if self.is_closing_time or self.random.random() > 0.05:
            await super().step()
            return
        card = (await self.slash(self.friend, "shutbox privacy")).message
        if card and "Delete my data" in buttons(card):
            card = (await self.click(self.friend, card, "Delete my data")).message
        if card and "Yes, delete" in buttons(card):
            await self.confirm(self.replace_friend(), card, "Yes, delete")


class Resetters(Solo):
    """A server of their own, whose admin keeps clearing its results."""

    guild = GUILD + 100

    def __init__(self, discord: StandIn, number: int, seed: int) -> None:
        super().__init__(discord, number, seed)
        discord.rest.guilds.add(self.guild)

    async def step(self) -> None:
        card = self.card()
        if (
            self.is_closing_time
            or not card
            or "Start" in buttons(card)
            or self.random.random() > 0.03
        ):
            await super().step()
        elif (card := (await self.slash(ADMIN, "shutbox-admin reset")).message) and buttons(card):
            await self.confirm(ADMIN, card, "Yes, reset")


class Partygoers(Regulars):
    """Six at each party. Most end by a last call, and some are stopped."""

    def __init__(self, discord: StandIn, number: int, seed: int) -> None:
        super().__init__(discord, number, seed)
        self._entries: dict[tuple[str, int], Json | None] = {}

    def outside_changes(self, game: int) -> int:
        """The party's end finishes an entry."""
        return 1

    def start_again(self, homes: set[str]) -> None:
        super().start_again(homes)
        self._entries.clear()

    async def step(self) -> None:
        if (card := self.card()) is None:
            await self.slash(self.host, "shutbox party", rounds=2, minutes=30)
        elif player.is_over(card):
            await self.click(self.host, card, "Play again")
        elif not self.is_closing_time and self.random.random() < 0.005:
            await self.slash(ADMIN, "shutbox stop")
        else:
            busy = await asyncio.gather(*(self._play(ALICE + n, card) for n in range(6)))
            if sum(busy) < 3 and "Last call" in buttons(card):
                question = (await self.click(self.host, card, "Last call")).message
                if question and "Yes, end it" in buttons(question):  # for a host who has not played
                    await self.click(self.host, question, "Yes, end it")
            elif not any(busy):
                await asyncio.sleep(0.1)

    async def _play(self, user: int, scoreboard: Json) -> bool:
        """False once they have finished, or been turned away."""
        key = buttons(scoreboard)["Play"], user
        if key not in self._entries:
            entry = (await self.click(user, scoreboard, "Play")).message
            if entry and (buttons(entry) or "Last call" not in buttons(scoreboard)):
                self._entries[key] = entry
            return True
        return await self.play_in_private(user, entry) if (entry := self._entries[key]) else False


class DailyPlayers(Regulars):
    """They turn on the daily post, and take turns to open their box from it."""

    settings: Mapping[str, int] = {"daily_hour": 0}
    _has_post = False
    _box: Json | None = None

    @property
    def is_between_games(self) -> bool:
        return self._box is None

    def start_again(self, homes: set[str]) -> None:
        self.clicked.clear()
        self._has_post, self._box = False, None

    async def step(self) -> None:
        if not self._has_post:
            self._has_post = await self._turn_the_post_on()
        elif self._box is None:
            post = self.card()
            reply = await (
                self.click(
                    self.host, post, "Daily box" if "Daily box" in buttons(post) else "Play"
                )  # as it was
                if post
                else self.slash(self.host, "shutbox daily")
            )
            self._box = reply.message if reply.message and buttons(reply.message) else None
        elif not await self.play_in_private(self.host, self._box):
            self.host, self._box = ALICE + (self.host + 1 - ALICE) % PLAYERS, None

    async def _turn_the_post_on(self) -> bool:
        """Use the button under the settings, or the option in a release that has no button."""
        card = (await self.slash(ADMIN, "shutbox-admin settings", **self.settings)).message
        if card and "Post here daily" in buttons(card):
            card = (await self.click(ADMIN, card, "Post here daily")).message
            return bool(card and "The daily post is on" in text(card))
        card = (
            await self.slash(ADMIN, "shutbox-admin settings", daily_channel=self.channel)
        ).message
        return bool(card and "Settings saved" in text(card))


class DailyRole(DailyPlayers):
    """Their post pings a role."""

    settings = {**DailyPlayers.settings, "daily_role": ROLE}  # noqa: RUF012 - it is never changed


class Puzzlers(Regulars):
    """They take turns at the day's puzzle, and now and then go wrong or ask for a hint."""

    _puzzle: Json | None = None

    @property
    def is_between_games(self) -> bool:
        return self._puzzle is None

    def start_again(self, homes: set[str]) -> None:
        self.clicked.clear()
        self._puzzle = None

    async def step(self) -> None:
        if self._puzzle is None:
            self._puzzle = (await self.slash(self.friend, "shutbox puzzle")).message
        elif "Start" in buttons(card := self.discord.current(self._puzzle)):
            await self.click(self.friend, card, "Start")
        elif move_on(card):
            await self._work_on(card)
        else:
            self._puzzle = None
            await self._hand_on()

    async def _work_on(self, card: Json) -> None:
        labels = [player.solve(card)]
        if self.random.random() < 0.15:
            labels = [*player.flips(card), "Hint", "Undo", "Show the solution"]
        elif labels == ["Start over"]:
            labels += ["Undo"] * 3
        if offered := [each for each in labels if each in buttons(card)]:
            await self.click(self.friend, card, self.random.choice(offered))

    async def _hand_on(self) -> None:
        self.friend = ALICE + (self.friend + 1 - ALICE) % PLAYERS


class Learners(Puzzlers):
    """One person solves practice puzzles, and chooses the level of each after the first."""

    def __init__(self, discord: StandIn, number: int, seed: int) -> None:
        super().__init__(discord, number, seed)
        self.friend = ALICE + 30_000

    async def step(self) -> None:
        card = self._puzzle and self.discord.current(self._puzzle)
        if card and move_on(card):
            await self._work_on(card)
        elif card and "Solved in" in text(card) and menus(card):
            await self.pick_any(self.friend, card)
        else:
            cover = (await self.slash(self.friend, "shutbox puzzle")).message
            if cover and "Practice" in buttons(cover):
                self._puzzle = (await self.click(self.friend, cover, "Practice")).message

    @property
    def is_between_games(self) -> bool:
        return not (self._puzzle and move_on(self.discord.current(self._puzzle)))


class Strangers(Puzzlers):
    """One person solves each day's puzzle, until the operator deletes them and another comes."""

    def __init__(self, discord: StandIn, number: int, seed: int) -> None:
        super().__init__(discord, number, seed)
        self.friend = ALICE + 20_000

    def outside_changes(self, game: int) -> int:
        """A deletion can change a puzzle that midnight has already closed."""
        return 1

    def replace_friend(self) -> int:
        """Returns the one who has left."""
        self.friend, self._puzzle = self.friend + 1, None
        return self.friend - 1

    async def _hand_on(self) -> None:
        await asyncio.sleep(0.1)
