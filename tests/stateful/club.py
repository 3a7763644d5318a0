"""A few people in two channels.

Whatever they do goes on the trail, and is followed by every check.
"""

import logging
import shutil
from collections import Counter
from contextlib import ExitStack, asynccontextmanager
from pathlib import Path
from tempfile import mkdtemp
from unittest.mock import patch

from simcord.backend.access import can_access_message
from simcord.results import ResponseMessage

from bot.ui import buttons
from tests.stateful.cards import CardCheck
from tests.stateful.dailies import DailyCheck
from tests.stateful.pings import PingCheck
from tests.stateful.post import PostCheck
from tests.stateful.results import ResultCheck
from tests.stateful.slots import check_slots
from tests.stateful.stored import Stored
from tests.world import World, as_json
from tools.dice import ScriptedDice
from tools.wire import messages


def offers(card, button):
    """Whether a card has this button. Ids are compared, since tuples of two kinds can be equal."""
    return buttons.write(button) in [part["custom_id"] for part in controls(card)]


def controls(card):
    """The buttons and menus that can be used."""
    return [
        part
        for part in messages.walk(card.components)
        if "custom_id" in part and not part.get("disabled")
    ]


class Club:
    @classmethod
    @asynccontextmanager
    async def open(cls, caplog, seed):
        caplog.clear()
        with (
            ExitStack() as stack,
            patch(
                "bot.storage.store.secrets.token_hex", lambda size: f"{seed:0{2 * size}x}"
            ),  # daily dice
            patch("tests.world.ScriptedDice", lambda: ScriptedDice(seed=seed)),
        ):
            # simcord holds on to cursors, and Windows cannot delete a file that is open.
            stack.callback(shutil.rmtree, folder := mkdtemp(), ignore_errors=True)
            async with World.open(Path(folder) / "shutbox.db", caplog) as world:
                yield cls(world)

    def __init__(self, world):
        self.world, self.env, self.trail = world, world.env, []
        self.mod = world.member("Max", manage_messages=True, manage_guild=True)
        self.role = world.guild.create_role("Regulars", mentionable=True)
        self.people = [world.ada, world.bob, world.cy, self.mod]
        self.channels = [world.channel, world.guild.create_text_channel("more")]
        self.news = world.guild.create_text_channel("news")
        """Nobody plays in this channel, so locking it refuses only the daily post."""
        self.offered, self.deleted = {}, set()
        """The id of every button that each card has had, and the cards that were deleted."""
        self.seen = Counter()
        """How often each kind of game was played to its end, and each rarer thing was checked."""
        self.stored = Stored(self)
        self.card_check = CardCheck(self)
        self.daily_check, self.post_check = DailyCheck(self), PostCheck(self)
        self._result_check, self._ping_check = ResultCheck(self), PingCheck(self)
        self.actor = self.pressed = None
        """This is the id of whoever took the latest step, and any button that they pressed."""

    # Looking

    @property
    def app(self):
        return self.world.bot.app

    @property
    def messages(self):
        return self.world.bot.get_cog("MovesCog").messages

    def now(self):
        with self.env._bot_scope():
            return self.app.clock()

    @property
    def settings(self):
        return self.app.store.servers[self.world.guild.id]

    def today(self):
        return self.settings.calendar.date_at(self.now())

    def excluded(self):
        has = self.app.store.exclusions.has
        return {each.id for each in self.people if has(self.world.guild.id, each.id)}

    def person(self, user_id):
        return next(each for each in self.people if each.id == user_id)

    def channel(self, channel_id):
        return next(each for each in (*self.channels, self.news) if each.id == channel_id)

    def cards(self):
        """Every message, private or not, oldest first."""
        stored = [
            each
            for channel in (*self.channels, self.news)
            for each in self.env.backend.messages.get(channel.id, {}).values()
        ]
        return [
            ResponseMessage(self.env, each) for each in sorted(stored, key=lambda each: each.id)
        ]

    def card(self, channel_id, card_id):
        stored = self.env.backend.messages.get(channel_id, {}).get(card_id)
        return stored and ResponseMessage(self.env, stored)

    def viewers(self, card):
        stored = self.env.backend.get_message(card.channel_id, card.id)
        return [
            each
            for each in self.people
            if can_access_message(self.env, card.channel_id, stored, each)
        ]

    def meanings(self, card):
        """What each control's id says."""
        meanings = (buttons.read(part["custom_id"]) for part in controls(card))
        return [each for each in meanings if each is not None]

    def is_pending(self, card_id):
        """Whether an edit is waiting its turn."""
        queues = [
            each.redraws
            for each in (self.messages, self.world.bot.get_cog("PartyCog")._scoreboards)
        ]
        return any(
            card_id in q._waiting or (card_id in q.running and self.is_pacing()) for q in queues
        )

    def is_post_pending(self):
        redraws = self.world.bot.get_cog("DailyPostCog")._redraws
        return bool(redraws._waiting or (redraws.running and self.is_pacing()))

    def is_pacing(self):
        """Whether calls are held back to keep under Discord's rate limit."""
        background = self.app.background
        paces = (background._urgent_pace, background._overall_pace, self.app.editor._token_pace)
        with self.env._bot_scope():
            return any(pace.backlog for pace in paces)

    # Doing

    async def slash(self, user, channel, name, **options):
        shown = "".join(f" {key}:{getattr(value, 'name', value)}" for key, value in options.items())
        said = f"{user.name} in #{channel.name}: /{name}{shown}"
        return await self._interact(said, user, user.slash(channel, name, **options))

    async def press(self, user, card, custom_id):
        is_there = custom_id in [part["custom_id"] for part in controls(card)]
        click = (
            user.click(card, custom_id=custom_id)
            if is_there
            else self.world.press(user, card, custom_id)
        )
        said = f"{user.name} presses {'' if is_there else 'the old '}{custom_id} on {card.id}"
        return await self._interact(said, user, click, buttons.read(custom_id))

    async def select(self, user, card, custom_id, values):
        said = (
            f"{user.name} chooses {[getattr(v, 'name', v) for v in values]} "
            f"in {custom_id} on {card.id}"
        )
        return await self._interact(said, user, user.select(card, values, custom_id=custom_id))

    async def delete(self, card):
        self.trail.append(f"{self.mod.name} deletes {card.id}")
        self.deleted.add(card.id)
        await self.mod.delete(card)
        await self.check()

    async def pass_time(self, how, seconds):
        """`how` is World's wait, skip, stall or restart."""
        self.trail.append(f"world.{how}({seconds})")
        if how in ("stall", "restart"):
            self.card_check.note_outage()
            self.daily_check.note_outage(seconds, is_stall=how == "stall")
        await getattr(self.world, how)(seconds)
        await self.check()

    async def _interact(self, said, user, action, pressed=None):
        self.trail.append(said)
        since = len(self.env.http_requests)
        result = await action
        first_answers = [
            each for each in self.env.http_requests[since:] if each.path.endswith("/callback")
        ]
        assert len(first_answers) == 1, f"{len(first_answers)} first answers"
        assert getattr(result, "acknowledged", True), "its answer was refused"
        answer = (
            result
            if isinstance(result, ResponseMessage)
            else (result.followups or [result.response])[-1]
        )
        if answer:
            self.trail[-1] += f" -> {answer.id}"
            assert not answer.flags.loading, "it is still thinking"
            assert not messages.faults(as_json(answer))
        await self.check(user.id, pressed)
        if answer:
            await self.card_check.check_private(answer)
            self.daily_check.check_answer(answer)
            self._result_check.check_answer(answer)
        return answer

    async def check(self, actor=None, pressed=None):
        self.actor, self.pressed = actor, pressed
        errors = [record for record in self.world.caplog.records if record.levelno >= logging.ERROR]
        assert not errors, self.world.caplog.text
        self.env.raise_errors()
        for card in self.cards():
            ids = [part["custom_id"] for part in controls(card) if part["type"] == messages.BUTTON]
            self.offered.setdefault(card.id, {}).update(dict.fromkeys(ids))
        await self.card_check.check()
        self.stored.read(pressed)
        check_slots(self)
        self._result_check.check()
        await self.daily_check.check()
        self._ping_check.check()
        self.post_check.check()
