"""All SQL: the database file, its migrations, and a module for each thing kept in it."""
