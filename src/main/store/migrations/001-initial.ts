export const initial: string = `
CREATE TABLE settings (
  name  TEXT PRIMARY KEY,
  value TEXT NOT NULL
) STRICT;

CREATE TABLE threads (
  id         TEXT PRIMARY KEY,
  title      TEXT NOT NULL,
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL
) STRICT;
CREATE INDEX threads_by_update ON threads (updated_at);

CREATE TABLE runs (
  id            TEXT PRIMARY KEY,
  thread_id     TEXT NOT NULL REFERENCES threads ON DELETE CASCADE,
  position      INTEGER NOT NULL,
  graph         TEXT NOT NULL,
  graph_version INTEGER NOT NULL,
  input         TEXT NOT NULL,
  -- A copy of the latest status event, so that listing threads folds nothing.
  status        TEXT NOT NULL,
  cap           TEXT NOT NULL,
  quotes_only   INTEGER NOT NULL DEFAULT 0,
  UNIQUE (thread_id, position)
) STRICT;
CREATE INDEX running_runs ON runs (status) WHERE status = 'running';

CREATE TABLE events (
  run_id TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
  seq    INTEGER NOT NULL,
  key    TEXT,
  at     TEXT NOT NULL,
  event  TEXT NOT NULL,
  PRIMARY KEY (run_id, seq),
  UNIQUE (run_id, key)
) STRICT;

CREATE TABLE calls (
  run_id       TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
  branch       TEXT NOT NULL,
  request_hash TEXT NOT NULL,
  occurrence   INTEGER NOT NULL,
  kind         TEXT NOT NULL,
  started_at   TEXT NOT NULL,
  milliseconds INTEGER NOT NULL,
  request      TEXT NOT NULL,
  result       TEXT NOT NULL,
  PRIMARY KEY (run_id, branch, request_hash, occurrence)
) STRICT;

-- Model calls under way. One that is still here when its run stops may have been paid for all the same.
CREATE TABLE open_attempts (
  id     INTEGER PRIMARY KEY AUTOINCREMENT,
  run_id TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
  event  TEXT NOT NULL
) STRICT;

CREATE TABLE snapshots (
  id                TEXT PRIMARY KEY,
  blob              TEXT NOT NULL,
  extractor_version INTEGER NOT NULL,
  -- Where these bytes were first met. A citation names the run's own source instead.
  origin            TEXT NOT NULL,
  saved_at          TEXT NOT NULL,
  format            TEXT NOT NULL,
  title             TEXT,
  authors           TEXT NOT NULL,
  published         TEXT,
  doi               TEXT,
  warning           TEXT,
  -- The large columns come last, so that reading the others never walks through them.
  pages             TEXT NOT NULL,
  blocks            TEXT NOT NULL,
  text              TEXT NOT NULL
) STRICT;
CREATE INDEX snapshots_by_blob ON snapshots (blob);

CREATE TABLE passages (
  id          INTEGER PRIMARY KEY,
  snapshot_id TEXT NOT NULL REFERENCES snapshots ON DELETE CASCADE,
  start       INTEGER NOT NULL,
  "end"       INTEGER NOT NULL,
  page        INTEGER,
  kind        TEXT NOT NULL,
  context     TEXT,
  sentences   TEXT NOT NULL,
  text        TEXT NOT NULL,
  UNIQUE (snapshot_id, start)
) STRICT;

CREATE VIRTUAL TABLE passage_index USING fts5 (
  context, text,
  content = '', contentless_delete = 1,
  tokenize = "porter unicode61 remove_diacritics 2 categories 'L* N* M* Co'"
);
CREATE TRIGGER unindex_passage AFTER DELETE ON passages BEGIN
  DELETE FROM passage_index WHERE rowid = old.id;
END;

-- What came of reading each file of a folder, so that an unchanged one is not read again.
CREATE TABLE known_files (
  path        TEXT PRIMARY KEY,
  fingerprint TEXT NOT NULL,
  state       TEXT NOT NULL,
  reason      TEXT,
  snapshot_id TEXT REFERENCES snapshots
) STRICT;
CREATE INDEX known_files_by_snapshot ON known_files (snapshot_id);

CREATE TABLE run_sources (
  run_id      TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
  source      TEXT NOT NULL,
  name        TEXT NOT NULL,
  via         TEXT NOT NULL,
  state       TEXT NOT NULL,
  reason      TEXT,
  snapshot_id TEXT REFERENCES snapshots,
  PRIMARY KEY (run_id, source)
) STRICT;
CREATE INDEX run_sources_by_snapshot ON run_sources (snapshot_id);
`
