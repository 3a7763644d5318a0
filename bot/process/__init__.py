"""This package is the running bot: its connection, its client, its clocks and its backups."""
