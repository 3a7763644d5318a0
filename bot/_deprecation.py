"""Old names that a release offered. Functions use `typing_extensions.deprecated` instead."""

import warnings
from collections.abc import Callable


def old_names(module: str, **names: tuple[object, str]) -> Callable[[str], object]:
    """A module's `__getattr__`, given each old name's value and what to do instead."""

    def look_up(name: str) -> object:
        if name not in names:
            raise AttributeError(f"module {module!r} has no attribute {name!r}")
        value, advice = names[name]
        warnings.warn(f"{module}.{name} is deprecated. {advice}", DeprecationWarning, stacklevel=2)
        return value

    return look_up
