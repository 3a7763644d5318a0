"""Every sentence that players read passes through here, whole, with its values as placeholders."""

from datetime import date
from decimal import Decimal


def say(sentence: str, /, **values: object) -> str:
    """A whole number among the values is written with separators."""
    return _fill(sentence, values) if values else sentence


def plural(one: str, many: str, n: int, /, **values: object) -> str:
    """The sentence for that count, which stands in it as `{n}`."""
    return _fill(one if n == 1 else many, {"n": n, **values})


def later(sentence: str) -> str:
    """Mark a sentence that is passed to `say` somewhere else."""
    return sentence


def number(value: int | Decimal) -> str:
    """A decimal keeps exactly the places that it has."""
    return f"{value:,}"


def percentage(share: Decimal) -> str:
    return f"{share}%"


def listed(items: list[str]) -> str:
    return items[0] if len(items) == 1 else f"{', '.join(items[:-1])} and {items[-1]}"


def day_name(day: date) -> str:
    return f"{day.day} {day:%b %Y}"


def _fill(sentence: str, values: dict[str, object]) -> str:
    return sentence.format_map({k: number(v) if isinstance(v, int) else v for k, v in values.items()})
