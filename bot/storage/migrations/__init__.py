"""The numbered SQL files here build the database, one format after another.

Never edit a released one. To change the schema, add the next file and update `../schema.sql`.
"""

from importlib import resources


def scripts() -> list[str]:
    """Return the SQL of each migration, oldest first.

    A database's format is how many it has had.
    """
    files = [each for each in resources.files(__name__).iterdir() if each.name.endswith(".sql")]
    return [each.read_text(encoding="utf-8") for each in sorted(files, key=lambda f: f.name)]
