export const threads: string = `
-- Until a thread is named, by the user or by its first report, its title is its question.
ALTER TABLE threads ADD COLUMN is_named INTEGER NOT NULL DEFAULT 0;
ALTER TABLE threads ADD COLUMN is_pinned INTEGER NOT NULL DEFAULT 0;
ALTER TABLE threads ADD COLUMN is_trashed INTEGER NOT NULL DEFAULT 0;
UPDATE threads SET is_named = 1;

ALTER TABLE runs ADD COLUMN is_paused INTEGER NOT NULL DEFAULT 0;

-- Copies of what a run's events fold to, so that neither opening nor searching replays them.
CREATE TABLE run_totals (
  run_id TEXT PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
  totals TEXT NOT NULL
) STRICT;
CREATE INDEX outline_events ON events (run_id, seq) WHERE event ->> 'type' NOT IN ('step', 'usage');

CREATE TABLE run_texts (
  id       INTEGER PRIMARY KEY,
  run_id   TEXT NOT NULL UNIQUE REFERENCES runs ON DELETE CASCADE,
  question TEXT NOT NULL,
  report   TEXT NOT NULL
) STRICT;

-- No stemmer: words are looked up while they are being typed, and half a word has no stem.
CREATE VIRTUAL TABLE thread_index USING fts5 (
  title, question, report,
  content = '', contentless_delete = 1,
  tokenize = "unicode61 remove_diacritics 2 categories 'L* N* M* Co'"
);
CREATE TRIGGER unindex_run AFTER DELETE ON run_texts BEGIN
  DELETE FROM thread_index WHERE rowid = old.id;
END;
`
