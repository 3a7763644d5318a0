"""The one language of a public message."""

from contextlib import AbstractContextManager, nullcontext

from bot.storage.store import Store
from bot.ui.words import ENGLISH, current, speaking


def in_public(store: Store, community_id: int, openers: str | None) -> AbstractContextManager[None]:
    """Speak the server's language if it has set one, or else that of whoever opened the message."""
    language = store.servers[community_id].language or openers or ENGLISH
    return nullcontext() if language == current() else speaking(language)


def in_answer(store: Store, community_id: int, public: bool) -> AbstractContextManager[None]:
    """For a card that a command draws: as `in_public`, or if it is private, in the asker's own language."""
    return in_public(store, community_id, current()) if public else nullcontext()
