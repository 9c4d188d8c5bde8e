-- The office's part of the campaign format: see ../schema.sql.

-- What people did about each case. An undo is a further row.
CREATE TABLE history (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    review_id INTEGER NOT NULL REFERENCES reviews,
    action TEXT NOT NULL CHECK (action IN ('confirmed', 'dismissed', 'waiting', 'note', 'undo')),
    note TEXT NOT NULL,
    undoes INTEGER UNIQUE REFERENCES history,
    person TEXT NOT NULL,
    made_at TEXT NOT NULL,
    CHECK ((action = 'undo') = (undoes IS NOT NULL))
);
CREATE INDEX history_by_review ON history (review_id);

-- Erasure alone sets the key 'erasing', and only within its transaction.
CREATE TRIGGER history_keeps_its_rows BEFORE DELETE ON history
WHEN NOT EXISTS (SELECT 1 FROM meta WHERE key = 'erasing')
BEGIN SELECT RAISE(ABORT, 'the history is append-only'); END;

CREATE TRIGGER history_keeps_its_words BEFORE UPDATE OF note, person ON history
WHEN NOT EXISTS (SELECT 1 FROM meta WHERE key = 'erasing')
BEGIN SELECT RAISE(ABORT, 'the history is append-only'); END;

CREATE TRIGGER history_keeps_its_facts BEFORE UPDATE OF id, review_id, action, undoes, made_at ON history
BEGIN SELECT RAISE(ABORT, 'the history is append-only'); END;

-- REPLACE deletes without firing a delete trigger.
CREATE TRIGGER history_is_not_replaced BEFORE INSERT ON history
WHEN EXISTS (SELECT 1 FROM history WHERE id = NEW.id OR undoes = NEW.undoes)
BEGIN SELECT RAISE(ABORT, 'the history is append-only'); END;

-- Every hash that a receipt has listed. Erasure leaves the hash, which says nothing without its salt.
CREATE TABLE receipt_entries (
    number INTEGER PRIMARY KEY,
    hash TEXT NOT NULL,
    listed_at TEXT NOT NULL,
    last_review INTEGER NOT NULL  -- the latest that had been imported by then, or 0
);

CREATE TABLE openings (
    mark_id INTEGER PRIMARY KEY REFERENCES marks ON DELETE CASCADE,
    number INTEGER NOT NULL REFERENCES receipt_entries,
    line TEXT NOT NULL  -- the salt and the facts, exactly as they were hashed
);
