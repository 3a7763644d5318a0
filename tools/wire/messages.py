"""Reading a message as Discord sends it, and the limits that Discord would hold it to."""

import re
from collections.abc import Iterator
from typing import Any

Json = dict[str, Any]

EPHEMERAL, LOADING, LAYOUT = 1 << 6, 1 << 7, 1 << 15
ROW, BUTTON, TEXT = 1, 2, 10


def walk(components: list[Json]) -> Iterator[Json]:
    for part in components:
        yield part
        yield from walk(part.get("components", []))


def text(message: Json) -> str:
    shown = [message["content"], *(part.get("content") for part in walk(message["components"]))]
    return "\n".join(filter(None, shown))


def buttons(message: Json) -> dict[str, str]:
    """The id of each enabled button, by label."""
    return {
        part.get("label") or part["emoji"]["name"]: part["custom_id"]
        for part in walk(message["components"])
        if part["type"] == BUTTON and part.get("custom_id") and not part.get("disabled")
    }


def menus(message: Json) -> dict[str, list[str]]:
    """The values that each menu offers, by its id."""
    return {
        part["custom_id"]: [option["value"] for option in part["options"]]
        for part in walk(message["components"])
        if "options" in part
    }


def pinged(message: Json, allowed: Json) -> list[int]:
    named = {int(user) for user in re.findall(r"(?<!\\)<@(\d+)>", text(message))}
    return sorted(
        named if "users" in allowed["parse"] else named & set(map(int, allowed.get("users", [])))
    )


def faults(message: Json) -> list[str]:
    parts = list(walk(message["components"]))
    ids = [part["custom_id"] for part in parts if "custom_id" in part]
    texts = [part["content"] for part in parts if part["type"] == TEXT]
    rules = {
        "duplicate custom_id": len(ids) != len(set(ids)),
        "custom_id over 100 characters": any(len(each) > 100 for each in ids),
        "label over 80 characters": any(len(part.get("label") or "") > 80 for part in parts),
        "row of none or over 5": any(
            not 1 <= len(p["components"]) <= 5 for p in parts if p["type"] == ROW
        ),
        "over 40 components": len(parts) > 40,
        "empty text": not all(texts),
        "over 4000 characters of text": sum(map(len, texts)) > 4000,
        "content over 2000 characters": len(message["content"]) > 2000,
        "content beside Components V2": message["flags"] & LAYOUT and message["content"],
        "layout components without the flag": texts and not message["flags"] & LAYOUT,
        "empty message": not (parts or message["content"] or message["flags"] & LOADING),
    }
    return [name for name, broken in rules.items() if broken]
