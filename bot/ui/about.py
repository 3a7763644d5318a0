"""What the operator has set that players should know: the policy, the terms and the backups."""

from typing import NamedTuple
from urllib.parse import quote

from bot.ui.words import plural, say

_LONGEST_LINK = 600


class About(NamedTuple):
    policy_url: str | None = None
    terms_url: str | None = None
    backups: int = 0

    def links(self) -> list[str]:
        named = ((say("Privacy policy"), self.policy_url), (say("Terms of service"), self.terms_url))
        links = [f"[{name}]({quote(url, safe='%/:?#=&+@;,')})" for name, url in named if url]
        return [link for link in links if len(link) <= _LONGEST_LINK]

    def backup_note(self) -> str | None:
        if not self.backups:
            return None
        return plural(
            "Deleted data can stay in the daily backups for {n} more day.",
            "Deleted data can stay in the daily backups for {n} more days.",
            self.backups,
        )
