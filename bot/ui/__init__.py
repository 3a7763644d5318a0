"""This package holds what all cards share: layout, art, button ids and the translations."""
