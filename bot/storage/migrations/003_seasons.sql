-- The games that may be swept away. It names the kinds that are kept, so a new kind is covered.
DROP INDEX games_disposable;
CREATE INDEX games_disposable ON games (deadline)
    WHERE kind NOT IN ('public', 'relaxed', 'daily', 'party', 'puzzle') OR phase = 'closed';
