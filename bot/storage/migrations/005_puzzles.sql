-- Nothing reads these any more.
DROP INDEX results_by_time;
DROP INDEX totals_by_average;
DROP INDEX totals_by_boxes;
UPDATE games SET highlight = NULL WHERE highlight GLOB 'first_place:*';

-- The oldest SQLite that the bot runs on cannot drop a column, so such a table is built again.
CREATE TABLE new_outbox (
    key        TEXT PRIMARY KEY,
    until      REAL NOT NULL,
    message_id INTEGER,
    failed_at  REAL
) WITHOUT ROWID;
INSERT INTO new_outbox SELECT key, until, message_id, failed_at FROM outbox;
DROP TABLE outbox;
ALTER TABLE new_outbox RENAME TO outbox;

ALTER TABLE results RENAME COLUMN place TO rank;
