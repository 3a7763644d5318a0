-- One bit for each seat whose results count nowhere, because a reset came in mid-game.
ALTER TABLE games ADD COLUMN uncounted INTEGER NOT NULL DEFAULT 0;

-- Deletions and resets, recorded before they begin so that a crash cannot leave one half done.
-- With no guild_id it deletes a player everywhere. With one it resets the games opened before an id.
-- Once it is done, only card_id is kept: the message on which it was confirmed.
CREATE TABLE erasures (
    card_id   INTEGER PRIMARY KEY,
    guild_id  INTEGER,
    user_id   INTEGER,
    before_id INTEGER,
    done_at   REAL
);
