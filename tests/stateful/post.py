"""The daily post comes each day, whatever became of the last one, and shows who has played."""

from datetime import datetime
from zoneinfo import ZoneInfo

from bot.ui.buttons import PostHere
from tests.world import DAY, text


def figure(result):
    if result.kind == "daily":
        return str(result.total)
    hours, rest = divmod(result.total, 3600)
    return f"{hours}:{rest // 60:02}:{rest % 60:02}" if hours else f"{rest // 60}:{rest % 60:02}"


class PostCheck:
    def __init__(self, club):
        self._club = club
        self._where = (False, None)
        self._zone, self._rezoned_at = "UTC", 0
        self._due_at = {}
        """This is when each day's post was first found to be due."""
        self.refused = set()
        """On these days, Discord refused the post."""

    def check(self):
        club, post = self._club, self._club.settings.daily_post
        self._check_settings(post)
        rows = club.world.query("SELECT day, channel_id, message_id FROM daily_posts")
        sent = {day: (channel_id, card_id) for day, channel_id, card_id in rows}
        today = str(club.today())
        if today not in sent:
            self._check_it_is_not_owed(post, today)
        elif post.channel_id and not club.is_post_pending() and (card := club.card(*sent[today])):
            self._check_results(card, today)

    def _check_settings(self, post):
        club = self._club
        where = (bool(post.is_on), post.channel_id)
        is_admins = club.actor == club.mod.id
        assert where == self._where or is_admins, f"the post went from {self._where} to {where}"
        assert post.channel_id or not self._where[1], "the post has forgotten its channel"
        if isinstance(club.pressed, PostHere) and where != self._where:
            club.seen["post here"] += 1
        self._where = where
        if club.settings.calendar.zone != self._zone:
            self._zone, self._rezoned_at = club.settings.calendar.zone, club.now()

    def _check_it_is_not_owed(self, post, today):
        """A change of zone can put a post off, since it must not earn a second one."""
        club = self._club
        there = datetime.fromtimestamp(club.now(), ZoneInfo(self._zone))
        is_excused = today in self.refused or club.now() < self._rezoned_at + 2 * DAY
        if not post.is_on or there.hour < post.hour or is_excused or club.is_pacing():
            self._due_at.pop(today, None)
            return
        late = club.now() - self._due_at.setdefault(today, club.now())
        assert late < 3, f"the post of {today} has not come"

    def _check_results(self, card, today):
        club = self._club
        shown = [line for line in text(card).splitlines() if line[:1] in "🥇🥈🥉`"]
        for result in club.stored.dailies.values():
            if result.day == today and result.user_id > 0 and result.user_id not in club.excluded():
                name = club.person(result.user_id).name
                assert [line for line in shown if name in line and figure(result) in line], (
                    f"the post lacks {result}:\n{text(card)}"
                )
                club.seen["result on the post"] += 1
        listed = {each.user_id for each in club.stored.dailies.values()} - club.excluded()
        for person in club.people:
            assert person.id in listed or person.name not in text(card), (
                f"the post still names {person.name}:\n{text(card)}"
            )
