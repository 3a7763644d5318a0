"""This feature is the party, in which everyone plays at once under one scoreboard."""
