-- The last day whose puzzle is made as format 3's were: a server's own, or else the note's.
-- The bot fills them in when it finds the note empty.
ALTER TABLE servers ADD COLUMN last_old_puzzle TEXT;
INSERT INTO notes (key, value) SELECT 'last_old_puzzle', '' FROM notes WHERE key = 'secret';

-- A week's points are those of its best four days. A deleted player, whose id is negative, has no row.
CREATE TABLE new_seasons (
    guild_id INTEGER NOT NULL,
    period   TEXT NOT NULL,
    user_id  INTEGER NOT NULL,
    points   INTEGER NOT NULL,
    played   INTEGER NOT NULL,
    fourth   INTEGER NOT NULL DEFAULT 0, -- what a further day must beat to count: the week's fourth best
    PRIMARY KEY (guild_id, period, user_id)
) WITHOUT ROWID;

INSERT INTO new_seasons (guild_id, period, user_id, points, played)
SELECT guild_id, period, user_id, points, played FROM seasons WHERE user_id > 0;

DROP TABLE seasons;
ALTER TABLE new_seasons RENAME TO seasons;
CREATE INDEX seasons_by_points ON seasons (guild_id, period, points) WHERE length(period) = 7;

UPDATE seasons SET (points, fourth) = (
    SELECT ifnull(sum(earned), 0), CASE count(*) WHEN 4 THEN min(earned) ELSE 0 END FROM (
        SELECT sum(dailies.points) AS earned FROM dailies INDEXED BY dailies_by_player
        WHERE dailies.user_id = seasons.user_id AND dailies.guild_id = seasons.guild_id AND dailies.points
            AND day BETWEEN period AND date(period, '+6 days')
        GROUP BY day ORDER BY earned DESC LIMIT 4
    )
) WHERE length(period) = 10 AND played >= 4;
