"""What a language calls languages, countries and time zones."""

import pickle
from pathlib import Path
from typing import Any

from babel import localedata


def names_in(language: str) -> dict[str, Any]:
    """Babel's data for a language. `babel.Locale` would keep it for good, at 1.6 MB a language."""
    path = Path(localedata.resolve_locale_filename(language.replace("_", "-").partition("-")[0]))
    return dict(pickle.loads(path.read_bytes()))
