-- Format 1. After a release, a change here needs a new FORMAT_VERSION and a migration.
-- A table WITHOUT ROWID lists its key first: otherwise SQLite 3.40's quick_check calls it damaged.
-- A *_key column holds text.id_key of the column that it is named after.

CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;  -- values are JSON

CREATE TABLE layers (
    layer INTEGER PRIMARY KEY,
    scheme TEXT NOT NULL,
    pool BLOB NOT NULL  -- zlib-compressed JSON
);

CREATE TABLE manuscripts (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    name_key TEXT NOT NULL,
    alias_key TEXT,  -- the submission system's id, or the file's stem: whichever the name is not
    round INTEGER NOT NULL,
    screened_digest TEXT,
    findings TEXT,  -- JSON
    UNIQUE (name_key, round)
);

CREATE TABLE assignments (
    manuscript_id INTEGER NOT NULL REFERENCES manuscripts,
    reviewer TEXT NOT NULL,
    reviewer_key TEXT NOT NULL,
    PRIMARY KEY (manuscript_id, reviewer_key)
);

CREATE TABLE permitted (reviewer_key TEXT PRIMARY KEY, reviewer TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE marks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    manuscript_id INTEGER NOT NULL REFERENCES manuscripts,
    reviewer TEXT NOT NULL,  -- blank: for all the manuscript's reviewers
    reviewer_key TEXT NOT NULL,
    number INTEGER NOT NULL,  -- stands for the reviewer in file names; 0 when blank
    watermarks TEXT NOT NULL,  -- one a line, in the order of the layers
    shared INTEGER NOT NULL,  -- several reviewers may have been given these watermarks
    imported INTEGER NOT NULL,
    issued INTEGER NOT NULL,  -- 0 until a copy exists, when it was drawn for one
    cryptic TEXT,
    cryptic_source TEXT,  -- the digest of the manuscript that the string was searched for
    drawn_at TEXT NOT NULL,
    UNIQUE (manuscript_id, reviewer_key)
);

CREATE TABLE copies (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    mark_id INTEGER NOT NULL REFERENCES marks ON DELETE CASCADE,
    file TEXT NOT NULL,  -- see places.py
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
    manuscript_id INTEGER NOT NULL REFERENCES manuscripts,
    reviewer TEXT NOT NULL,
    reviewer_key TEXT NOT NULL,
    file TEXT NOT NULL,
    digest TEXT NOT NULL,
    made_at TEXT NOT NULL,
    PRIMARY KEY (manuscript_id, reviewer_key)
);

-- One row for each distinct row ever imported. A changed review is a further row.
CREATE TABLE reviews (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    identity BLOB NOT NULL,  -- a hash of its ids and text, so that importing again adds nothing
    manuscript TEXT NOT NULL,
    reviewer TEXT NOT NULL,
    reviewer_key TEXT NOT NULL,
    round INTEGER,  -- as the file gave it
    digest BLOB NOT NULL,  -- of the text
    found_in TEXT NOT NULL,
    untestable TEXT NOT NULL,
    permitted INTEGER NOT NULL DEFAULT 0,
    imported_at TEXT NOT NULL,
    last_mark INTEGER NOT NULL,  -- the newest mark's id at that time
    mark_id INTEGER REFERENCES marks,
    follows INTEGER REFERENCES reviews,  -- the same review's first text, which alone is tested
    join_note TEXT NOT NULL  -- why it has no mark, or what its join rests on
);

CREATE INDEX reviews_by_mark ON reviews (mark_id);
CREATE INDEX later_texts ON reviews (follows) WHERE follows IS NOT NULL;

CREATE TABLE texts (
    review_id INTEGER PRIMARY KEY REFERENCES reviews ON DELETE CASCADE,
    text TEXT NOT NULL
);

-- X. It depends on the texts alone.
CREATE TABLE entries (
    layer INTEGER NOT NULL,
    review_id INTEGER NOT NULL,
    watermark INTEGER NOT NULL,
    instructed INTEGER NOT NULL,
    literal INTEGER NOT NULL,
    tested INTEGER NOT NULL DEFAULT 0,  -- the sum of the books in which it met the marks
    PRIMARY KEY (layer, review_id, watermark)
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
    made_at TEXT NOT NULL
);

-- What each run spent. It names nobody, so erasing a person leaves it right.
CREATE TABLE ledger (
    run_id INTEGER NOT NULL REFERENCES runs,
    layer INTEGER NOT NULL,
    reviews INTEGER NOT NULL,
    entries INTEGER NOT NULL,
    spent REAL NOT NULL,
    PRIMARY KEY (run_id, layer)
) WITHOUT ROWID;

CREATE TABLE verdicts (
    book INTEGER NOT NULL,
    review_id INTEGER NOT NULL,
    layer INTEGER NOT NULL,
    run_id INTEGER NOT NULL,
    status TEXT NOT NULL,
    discarded INTEGER NOT NULL DEFAULT 0,  -- in I
    note TEXT NOT NULL DEFAULT '',
    p_value REAL,
    threshold REAL,
    paper_score REAL,
    PRIMARY KEY (book, review_id, layer)
) WITHOUT ROWID;

-- J
CREATE TABLE discarded_watermarks (
    book INTEGER NOT NULL,
    layer INTEGER NOT NULL,
    watermark INTEGER NOT NULL,
    PRIMARY KEY (book, layer, watermark)
) WITHOUT ROWID;
