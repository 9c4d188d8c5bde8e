-- Fills today's tables from format 1's, which migration.py has renamed to old_*.
-- Ids are kept: a manuscript's is its round's, and a review's is its part's and its case's.

INSERT INTO layers SELECT * FROM old_layers;

INSERT INTO submissions (id, name, key)
SELECT min(id), name, name_key FROM old_manuscripts GROUP BY name_key;
INSERT INTO rounds
SELECT m.id, s.id, round FROM old_manuscripts AS m JOIN submissions AS s ON key = name_key;
INSERT OR IGNORE INTO aliases (key, submission_id)
SELECT alias_key, submission_id FROM old_manuscripts JOIN rounds USING (id) WHERE alias_key IS NOT NULL;
INSERT OR IGNORE INTO files (round_id, digest, role, path, member, findings)
SELECT m.id, source_digest, 'main', source, source_member, iif(screened_digest = source_digest, findings, NULL)
FROM old_copies AS c JOIN old_marks ON old_marks.id = mark_id
JOIN old_manuscripts AS m ON m.id = manuscript_id ORDER BY c.id;

UPDATE people SET permitted = 1
WHERE id IN (SELECT person_id FROM old_permitted JOIN person_of USING (reviewer_key));
INSERT OR IGNORE INTO assignments
SELECT manuscript_id, person_id, NULL, coalesce(
    (SELECT min(drawn_at) FROM old_marks WHERE manuscript_id = a.manuscript_id),
    (SELECT json_extract(value, '$') FROM meta WHERE key = 'created_at')
), NULL FROM old_assignments AS a JOIN person_of USING (reviewer_key) ORDER BY a.rowid;

INSERT INTO marks (id, round_id, person_id, reviewer, number, watermarks, shared, imported, issued,
    drawn_at, cryptic, cryptic_source, seal, uid, turn)
SELECT id, manuscript_id, person_id, reviewer, number, watermarks, shared, imported, issued,
    drawn_at, cryptic, cryptic_source, keyed_hash(watermarks),
    keyed_hash(id || drawn_at || watermarks), id
FROM old_marks LEFT JOIN person_of USING (reviewer_key);
INSERT INTO copies (id, mark_id, file, digest, source, source_member, source_digest, lines, pages,
    placed, made_at, confirmed_at, confirmed_by)
SELECT id, mark_id, file, digest, source, source_member, source_digest, lines, pages,
    replace(placed, '"likeness":', '"fingerprint":'), made_at, confirmed_at, confirmed_by
FROM old_copies;
INSERT OR IGNORE INTO unmarked_copies
SELECT manuscript_id, person_id, file, digest, made_at
FROM old_unmarked_copies JOIN person_of USING (reviewer_key);

INSERT INTO imports (made_at) SELECT DISTINCT imported_at FROM old_reviews ORDER BY 1;
INSERT INTO parts (id, identity, digest, length, origin, found_in, manuscript, reviewer, given_round,
    gap, permitted, import_id, last_mark, person_id, submission_id, round_id, follows, mismatch, corrected)
SELECT r.id, identity, digest, length(text),
    CASE
        WHEN found_in = 'pasted text' THEN 'pasted'
        WHEN found_in GLOB '*, [a-z]* [0-9]*' THEN 'form'  -- such as "reviews.csv, row 5"
        ELSE 'document'
    END,
    found_in, manuscript, r.reviewer, coalesce(rounds.number, r.round), gap_of(untestable),
    nullif(r.permitted, 0), imports.id, last_mark, person_of.person_id, submission_id, rounds.id, follows,
    CASE
        WHEN mark_id IS NOT NULL THEN NULL
        WHEN manuscript = '' THEN 'no_manuscript'
        WHEN join_note LIKE 'This reviewer was given%' THEN 'unmarked_copy'
        ELSE 'unknown_manuscript'
    END,
    join_note = 'Joined by hand.'
FROM old_reviews AS r JOIN old_texts ON review_id = r.id JOIN imports ON made_at = imported_at
LEFT JOIN person_of USING (reviewer_key) LEFT JOIN marks ON marks.id = mark_id
LEFT JOIN rounds ON rounds.id = marks.round_id;
INSERT INTO texts SELECT * FROM old_texts;
INSERT INTO candidates
SELECT min(id), mark_id, NULL FROM old_reviews WHERE mark_id IS NOT NULL AND untestable = ''
GROUP BY coalesce(follows, id), digest;
INSERT INTO rejoin_queue SELECT DISTINCT submission_id FROM parts WHERE submission_id IS NOT NULL;

INSERT INTO entries SELECT layer, review_id, watermark, instructed, literal FROM old_entries;
INSERT INTO tested_entries
SELECT book, layer, review_id, watermark, mark_id
FROM old_entries JOIN old_reviews ON id = review_id, (SELECT 1 AS book UNION SELECT 2) WHERE tested & book;
INSERT INTO runs (id, book, method, alpha, rho, omega, note, made_at, uid)
SELECT *, printf('%d %s %s', id, made_at, (SELECT total(spent) FROM old_ledger WHERE run_id = id))
FROM old_runs;
INSERT INTO ledger (run_id, layer, reviews, entries, spent) SELECT * FROM old_ledger;
INSERT INTO verdicts (book, part_id, mark_id, layer, run_id, status, discarded, hold, unfit, p_value,
    threshold, paper_score)
SELECT book, review_id, mark_id, layer, run_id, status, discarded, iif(status = 'held', 'reported', NULL),
    CASE
        WHEN status != 'untestable' THEN NULL
        WHEN note LIKE 'Not in English%' THEN 'not_english'
        ELSE 'too_short'
    END,
    p_value, threshold, paper_score
FROM old_verdicts JOIN old_reviews ON id = review_id;
INSERT INTO discarded_watermarks SELECT * FROM old_discarded_watermarks;

INSERT INTO history (id, part_id, action, note, undoes, person, made_at) SELECT * FROM old_history;
INSERT INTO receipt_entries SELECT * FROM old_receipt_entries;
INSERT INTO openings SELECT * FROM old_openings;

-- An erased row's id is never given out again.
DELETE FROM sqlite_sequence WHERE name IN ('marks', 'copies', 'history', 'parts');
UPDATE sqlite_sequence SET name = iif(name = 'old_reviews', 'parts', substr(name, 5)) WHERE name GLOB 'old_*';

DELETE FROM edits;  -- the upgrade is nobody's choice
