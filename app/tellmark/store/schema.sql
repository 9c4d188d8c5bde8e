-- Format 2. After a release, a change here needs a new FORMAT_VERSION and a migration.
-- A table WITHOUT ROWID lists its key first: otherwise SQLite 3.40's quick_check calls it damaged.
-- Statuses, reasons and decisions are the values of the enums in tellmark.model.

CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;  -- values are JSON

CREATE TABLE layers (
    layer INTEGER PRIMARY KEY,
    scheme TEXT NOT NULL,
    pool BLOB NOT NULL  -- zlib-compressed JSON
);

CREATE TABLE submissions (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    key TEXT NOT NULL UNIQUE,  -- text.id_key of the name
    title TEXT NOT NULL DEFAULT ''
);

CREATE TABLE aliases (
    key TEXT NOT NULL,
    submission_id INTEGER NOT NULL REFERENCES submissions,
    rounds_later INTEGER NOT NULL DEFAULT 0,  -- a resubmission's round 1 is a later round here
    PRIMARY KEY (key, submission_id)
) WITHOUT ROWID;

CREATE TABLE rounds (
    id INTEGER PRIMARY KEY,
    submission_id INTEGER NOT NULL REFERENCES submissions,
    number INTEGER NOT NULL,
    UNIQUE (submission_id, number)
);

CREATE TABLE files (
    id INTEGER PRIMARY KEY,
    round_id INTEGER NOT NULL REFERENCES rounds,
    digest TEXT NOT NULL,
    role TEXT NOT NULL,
    path TEXT NOT NULL,  -- see stored_paths.py
    member TEXT,  -- its name inside a zip archive
    findings TEXT,  -- JSON; NULL until it is screened
    UNIQUE (round_id, digest)
);

CREATE TABLE people (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    permitted INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX permitted_people ON people (id) WHERE permitted;

-- Spellings, addresses and system ids. Namesakes share a spelling.
CREATE TABLE names (
    person_id INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    spelling TEXT NOT NULL,  -- the name in lower case
    name TEXT NOT NULL,
    key TEXT NOT NULL,  -- model.names.name_key
    PRIMARY KEY (person_id, spelling)
) WITHOUT ROWID;
CREATE INDEX names_by_spelling ON names (spelling);
CREATE INDEX names_by_key ON names (key);

-- Keyed hashes by which an erased person's rows are known, and left out of later imports.
CREATE TABLE erased (token BLOB PRIMARY KEY) WITHOUT ROWID;

-- Those of them that came from another copy of the campaign, until they are carried out in this one.
CREATE TABLE erasures_due (token BLOB PRIMARY KEY) WITHOUT ROWID;

CREATE TABLE assignments (
    round_id INTEGER NOT NULL REFERENCES rounds,
    person_id INTEGER NOT NULL REFERENCES people,
    permitted INTEGER,  -- NULL: nobody has said
    assigned_at TEXT NOT NULL,
    due_on TEXT,
    UNIQUE (round_id, person_id)
);
CREATE INDEX permitted_assignments ON assignments (person_id) WHERE permitted;

CREATE TABLE marks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    round_id INTEGER NOT NULL REFERENCES rounds,
    person_id INTEGER REFERENCES people,  -- NULL: for all the round's reviewers
    reviewer TEXT NOT NULL,
    number INTEGER NOT NULL,
    watermarks TEXT NOT NULL,  -- one a line, in the order of the layers
    shared INTEGER NOT NULL,
    imported INTEGER NOT NULL,
    issued INTEGER NOT NULL,
    drawn_at TEXT NOT NULL,
    cryptic TEXT,
    cryptic_source TEXT,
    voided_at TEXT,  -- its copy must not go out. A review that carries it is still found
    label TEXT,  -- what it was derived from; NULL if it was imported, or drawn by format 1
    uid BLOB NOT NULL,  -- the same in every copy of the campaign, whoever holds the mark now
    turn INTEGER NOT NULL,  -- picks its wording
    seal BLOB NOT NULL,  -- a keyed hash of the watermarks
    presumed INTEGER NOT NULL DEFAULT 0,  -- derived for a review, with no record that it went out
    since INTEGER  -- parts whose last_mark is at least this can carry it; NULL: its own id
);
CREATE INDEX marks_by_label ON marks (label);
-- Not unique: two spellings that each drew a mark can turn out to be one person.
CREATE INDEX marks_by_holder ON marks (round_id, person_id);

-- Marks that were erased, or that a witness saw drawn and this file lacked when restored.
CREATE TABLE lost_marks (  -- see lost_marks.py
    token BLOB NOT NULL,
    anchor BLOB NOT NULL,
    round INTEGER NOT NULL,
    since INTEGER NOT NULL,
    erased INTEGER NOT NULL,
    PRIMARY KEY (token, anchor)
) WITHOUT ROWID;

CREATE TABLE copies (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    mark_id INTEGER NOT NULL REFERENCES marks ON DELETE CASCADE,
    file TEXT NOT NULL,  -- see stored_paths.py
    digest TEXT NOT NULL,
    source TEXT NOT NULL,
    source_member TEXT,  -- its name inside a zip archive
    source_digest TEXT NOT NULL,
    lines TEXT NOT NULL,  -- JSON
    pages TEXT NOT NULL,
    placed TEXT NOT NULL,  -- JSON
    made_at TEXT NOT NULL,
    confirmed_at TEXT,
    confirmed_by TEXT
);
CREATE INDEX copies_by_mark ON copies (mark_id);
CREATE INDEX copies_by_digest ON copies (digest);

CREATE TABLE unmarked_copies (
    round_id INTEGER NOT NULL REFERENCES rounds,
    person_id INTEGER NOT NULL REFERENCES people,
    file TEXT NOT NULL,
    digest TEXT NOT NULL,
    made_at TEXT NOT NULL,
    UNIQUE (round_id, person_id)
);

-- That a copy left the office: dragged out, packed, put into a mail draft or uploaded.
CREATE TABLE deliveries (
    copy_id INTEGER NOT NULL REFERENCES copies ON DELETE CASCADE,
    person_id INTEGER REFERENCES people ON DELETE CASCADE,  -- NULL: not to one known reviewer
    way TEXT NOT NULL,
    staff TEXT NOT NULL,
    made_at TEXT NOT NULL
);
CREATE INDEX deliveries_by_copy ON deliveries (copy_id);

-- What staff put right: a renaming, a merge or split, a voided copy, a withdrawn import.
CREATE TABLE mends (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    subject TEXT NOT NULL,
    outcome TEXT NOT NULL,  -- with the subject: the names or ids before and after
    staff TEXT NOT NULL,
    made_at TEXT NOT NULL
);

-- How far each file of a connected submission system has come. It names no person.
CREATE TABLE synced_files (
    round_id INTEGER NOT NULL REFERENCES rounds,
    remote_id TEXT NOT NULL,
    state TEXT NOT NULL,  -- JSON
    changed_at TEXT NOT NULL,
    UNIQUE (round_id, remote_id)
);

CREATE TABLE imports (id INTEGER PRIMARY KEY AUTOINCREMENT, made_at TEXT NOT NULL);

-- One row for each distinct text ever imported. A review is a first part and those that follow it.
CREATE TABLE parts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    identity BLOB NOT NULL,
    digest BLOB NOT NULL,
    length INTEGER NOT NULL,
    origin TEXT NOT NULL,
    found_in TEXT NOT NULL,
    manuscript TEXT NOT NULL,
    reviewer TEXT NOT NULL,
    given_round INTEGER,
    gap TEXT,
    permitted INTEGER,
    import_id INTEGER NOT NULL REFERENCES imports,
    last_mark INTEGER NOT NULL,
    person_id INTEGER REFERENCES people,
    submission_id INTEGER REFERENCES submissions,
    round_id INTEGER REFERENCES rounds,
    follows INTEGER REFERENCES parts DEFERRABLE INITIALLY DEFERRED,
    mismatch TEXT,
    corrected INTEGER NOT NULL DEFAULT 0  -- a person gave it other ids than its file has
);
CREATE INDEX parts_by_submission ON parts (submission_id);
CREATE INDEX permitted_parts ON parts (person_id) WHERE permitted;
CREATE INDEX later_parts ON parts (follows) WHERE follows IS NOT NULL;
CREATE INDEX corrected_parts ON parts (id) WHERE corrected;

CREATE TABLE texts (part_id INTEGER PRIMARY KEY, text TEXT NOT NULL);

CREATE TABLE candidates (
    part_id INTEGER NOT NULL,
    mark_id INTEGER NOT NULL,
    doubt TEXT,
    PRIMARY KEY (part_id, mark_id)
) WITHOUT ROWID;

-- Submissions whose reviews must be joined again, because who has which copy has changed.
CREATE TABLE rejoin_queue (submission_id INTEGER PRIMARY KEY);
-- Not OR IGNORE: in a trigger, the outer statement's way with conflicts would override it.
CREATE VIEW unqueued_rounds AS SELECT id, submission_id FROM rounds
WHERE EXISTS (SELECT 1 FROM parts WHERE parts.submission_id = rounds.submission_id)
AND submission_id NOT IN rejoin_queue;
CREATE TRIGGER marks_added AFTER INSERT ON marks BEGIN
    INSERT INTO rejoin_queue SELECT submission_id FROM unqueued_rounds WHERE id = NEW.round_id;
END;
CREATE TRIGGER marks_changed AFTER UPDATE ON marks BEGIN
    INSERT INTO rejoin_queue SELECT submission_id FROM unqueued_rounds WHERE id = NEW.round_id;
END;
CREATE TRIGGER marks_removed AFTER DELETE ON marks BEGIN
    INSERT INTO rejoin_queue SELECT submission_id FROM unqueued_rounds WHERE id = OLD.round_id;
END;
CREATE TRIGGER assignments_added AFTER INSERT ON assignments BEGIN
    INSERT INTO rejoin_queue SELECT submission_id FROM unqueued_rounds WHERE id = NEW.round_id;
END;
CREATE TRIGGER assignments_changed AFTER UPDATE ON assignments BEGIN
    INSERT INTO rejoin_queue SELECT submission_id FROM unqueued_rounds WHERE id = NEW.round_id;
END;
CREATE TRIGGER assignments_removed AFTER DELETE ON assignments BEGIN
    INSERT INTO rejoin_queue SELECT submission_id FROM unqueued_rounds WHERE id = OLD.round_id;
END;
CREATE TRIGGER unmarked_copies_added AFTER INSERT ON unmarked_copies BEGIN
    INSERT INTO rejoin_queue SELECT submission_id FROM unqueued_rounds WHERE id = NEW.round_id;
END;
CREATE TRIGGER unmarked_copies_changed AFTER UPDATE ON unmarked_copies BEGIN
    INSERT INTO rejoin_queue SELECT submission_id FROM unqueued_rounds WHERE id = NEW.round_id;
END;
CREATE TRIGGER unmarked_copies_removed AFTER DELETE ON unmarked_copies BEGIN
    INSERT INTO rejoin_queue SELECT submission_id FROM unqueued_rounds WHERE id = OLD.round_id;
END;

-- X. It depends on the texts alone.
CREATE TABLE entries (
    layer INTEGER NOT NULL,
    part_id INTEGER NOT NULL,
    watermark INTEGER NOT NULL,
    instructed INTEGER NOT NULL,
    literal INTEGER NOT NULL,
    PRIMARY KEY (layer, part_id, watermark)
) WITHOUT ROWID;

-- The entries that have been compared with a mark, and so are paid for.
CREATE TABLE tested_entries (
    book INTEGER NOT NULL,
    layer INTEGER NOT NULL,
    part_id INTEGER NOT NULL,
    watermark INTEGER NOT NULL,
    mark_id INTEGER NOT NULL,
    PRIMARY KEY (book, layer, part_id, watermark, mark_id)
) WITHOUT ROWID;

-- Book 1 is the ledger of the campaign's guarantee. Book 2 is the `single` method's, which has none.
CREATE TABLE runs (
    id INTEGER PRIMARY KEY,
    book INTEGER NOT NULL,
    method TEXT NOT NULL,
    alpha REAL NOT NULL,
    rho INTEGER,
    omega INTEGER,
    note TEXT NOT NULL,
    made_at TEXT NOT NULL,
    uid TEXT NOT NULL DEFAULT (lower(hex(randomblob(8)))),  -- the same in every copy of the campaign
    concurrent INTEGER NOT NULL DEFAULT 0  -- another copy made runs that this one did not know of
);

-- What each run spent. It names nobody, so erasing a person leaves it right.
CREATE TABLE ledger (
    run_id INTEGER NOT NULL REFERENCES runs,
    layer INTEGER NOT NULL,
    reviews INTEGER NOT NULL,
    entries INTEGER NOT NULL,
    spent REAL NOT NULL,
    refunded REAL NOT NULL DEFAULT 0,  -- what the reviews that were found got back
    PRIMARY KEY (run_id, layer)
) WITHOUT ROWID;

CREATE TABLE verdicts (
    book INTEGER NOT NULL,
    part_id INTEGER NOT NULL,
    mark_id INTEGER NOT NULL,
    layer INTEGER NOT NULL,
    run_id INTEGER NOT NULL,
    status TEXT NOT NULL,
    discarded INTEGER NOT NULL DEFAULT 0,  -- in I
    hold TEXT,
    unfit TEXT,
    p_value REAL,
    threshold REAL,
    paper_score REAL,
    PRIMARY KEY (book, part_id, mark_id, layer)
) WITHOUT ROWID;

-- J
CREATE TABLE discarded_watermarks (
    book INTEGER NOT NULL,
    layer INTEGER NOT NULL,
    watermark INTEGER NOT NULL,
    PRIMARY KEY (book, layer, watermark)
) WITHOUT ROWID;

-- What people did about each case, under its first part at that time. An undo is a further row.
CREATE TABLE history (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    part_id INTEGER NOT NULL REFERENCES parts,
    action TEXT NOT NULL,
    note TEXT NOT NULL,
    undoes INTEGER UNIQUE REFERENCES history,
    person TEXT NOT NULL,
    made_at TEXT NOT NULL,
    due_on TEXT,  -- when a reply is expected
    CHECK ((action = 'undo') = (undoes IS NOT NULL))
);
CREATE INDEX history_by_part ON history (part_id);

-- Erasure alone sets the key 'erasing', and only within its transaction.
CREATE TRIGGER history_keeps_its_rows BEFORE DELETE ON history
WHEN NOT EXISTS (SELECT 1 FROM meta WHERE key = 'erasing')
BEGIN SELECT RAISE(ABORT, 'the history is append-only'); END;

CREATE TRIGGER history_keeps_its_words BEFORE UPDATE OF note, person ON history
WHEN NOT EXISTS (SELECT 1 FROM meta WHERE key = 'erasing')
BEGIN SELECT RAISE(ABORT, 'the history is append-only'); END;

CREATE TRIGGER history_keeps_its_facts BEFORE UPDATE OF id, part_id, action, undoes, made_at, due_on ON history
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
    last_part INTEGER NOT NULL  -- the latest that had been imported by then, or 0
);

CREATE TABLE openings (
    mark_id INTEGER PRIMARY KEY REFERENCES marks ON DELETE CASCADE,
    number INTEGER NOT NULL REFERENCES receipt_entries,
    line TEXT NOT NULL  -- the salt and the facts, exactly as they were hashed
);

-- When each value that can be changed was last set, so that a merge keeps the later one.
CREATE TABLE edits (
    what TEXT NOT NULL,
    key TEXT NOT NULL,
    made_at TEXT NOT NULL,
    PRIMARY KEY (what, key)
) WITHOUT ROWID;
CREATE VIEW edited AS SELECT what, key FROM edits;
CREATE TRIGGER stamp_edit INSTEAD OF INSERT ON edited BEGIN
    DELETE FROM edits WHERE what = NEW.what AND key = CAST(NEW.key AS TEXT);
    INSERT INTO edits VALUES (NEW.what, NEW.key, strftime('%Y-%m-%d %H:%M:%f'));
END;
CREATE TRIGGER submission_renamed AFTER UPDATE OF name ON submissions
WHEN (OLD.name) IS NOT (NEW.name)
BEGIN INSERT INTO edited VALUES ('submission', NEW.id); END;
CREATE TRIGGER person_renamed AFTER UPDATE OF name ON people
WHEN (OLD.name) IS NOT (NEW.name)
BEGIN INSERT INTO edited VALUES ('person name', NEW.id); END;
CREATE TRIGGER person_permitted AFTER UPDATE OF permitted ON people
WHEN (OLD.permitted) IS NOT (NEW.permitted)
BEGIN INSERT INTO edited VALUES ('person permitted', NEW.id); END;
CREATE TRIGGER name_moved AFTER UPDATE OF person_id ON names
WHEN (OLD.person_id) IS NOT (NEW.person_id)
BEGIN INSERT INTO edited VALUES ('names', NEW.person_id); END;
CREATE TRIGGER terms_changed AFTER UPDATE OF permitted, due_on ON assignments
WHEN (OLD.permitted, OLD.due_on) IS NOT (NEW.permitted, NEW.due_on)
BEGIN INSERT INTO edited VALUES ('assignment', NEW.round_id || ' ' || NEW.person_id); END;
CREATE TRIGGER mark_moved AFTER UPDATE OF round_id, person_id ON marks
WHEN (OLD.round_id, OLD.person_id) IS NOT (NEW.round_id, NEW.person_id)
BEGIN INSERT INTO edited VALUES ('mark', NEW.id); END;
CREATE TRIGGER copy_confirmed AFTER UPDATE OF confirmed_at ON copies
WHEN (OLD.confirmed_at) IS NOT (NEW.confirmed_at)
BEGIN INSERT INTO edited VALUES ('copy', NEW.id); END;
CREATE TRIGGER part_moved AFTER UPDATE OF manuscript, given_round, permitted, person_id, submission_id ON parts
WHEN (OLD.manuscript, OLD.given_round, OLD.permitted, OLD.person_id, OLD.submission_id)
IS NOT (NEW.manuscript, NEW.given_round, NEW.permitted, NEW.person_id, NEW.submission_id)
BEGIN INSERT INTO edited VALUES ('part', NEW.id); END;
CREATE TRIGGER part_removed AFTER DELETE ON parts
WHEN NOT EXISTS (SELECT 1 FROM meta WHERE key = 'erasing')
BEGIN INSERT INTO edited VALUES ('part removed', hex(OLD.identity)); END;
CREATE TRIGGER value_set AFTER INSERT ON meta WHEN NEW.key NOT IN ('erasing', 'traces left', 'tally')
BEGIN INSERT INTO edited VALUES ('meta', NEW.key); END;

-- The highest id of each table at the last commit. meta has it too, at the other end of the file.
CREATE TABLE tally (value TEXT NOT NULL);
