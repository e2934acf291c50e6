export const library: string = `
ALTER TABLE passages ADD COLUMN section TEXT;
ALTER TABLE run_sources ADD COLUMN details TEXT;

DROP TABLE known_files;

CREATE TABLE folders (
  path      TEXT PRIMARY KEY,
  -- The user added it. Any other goes with the last thread that researched it.
  is_kept   INTEGER NOT NULL,
  is_paused INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE folder_files (
  folder      TEXT NOT NULL REFERENCES folders ON DELETE CASCADE,
  path        TEXT NOT NULL,
  name        TEXT NOT NULL,
  fingerprint TEXT NOT NULL,
  size        INTEGER NOT NULL,
  modified_at TEXT,
  state       TEXT NOT NULL,
  reason      TEXT,
  snapshot_id TEXT REFERENCES snapshots,
  PRIMARY KEY (folder, path)
) STRICT;
CREATE INDEX folder_files_by_state ON folder_files (folder, state, modified_at, snapshot_id);
CREATE INDEX folder_files_by_path ON folder_files (path);
CREATE INDEX folder_files_by_snapshot ON folder_files (snapshot_id);

-- Apart from the files, so that one stays forgotten when a program replaces it.
CREATE TABLE forgotten_files (path TEXT PRIMARY KEY) STRICT;

-- Found by path after an edit, and by snapshot after a move.
CREATE TABLE corrections (
  path        TEXT PRIMARY KEY,
  snapshot_id TEXT,
  details     TEXT NOT NULL
) STRICT;

-- A run holds a snapshot from the moment that it is made, which is before it is among the run's sources.
CREATE TABLE run_holds (
  run_id      TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
  snapshot_id TEXT NOT NULL REFERENCES snapshots,
  PRIMARY KEY (run_id, snapshot_id)
) STRICT;
CREATE INDEX run_holds_by_snapshot ON run_holds (snapshot_id);

-- A long document's passages are stored in several transactions. It is listed here until the last.
CREATE TABLE unfinished_snapshots (snapshot_id TEXT PRIMARY KEY REFERENCES snapshots ON DELETE CASCADE) STRICT;

CREATE TABLE bibliographies (
  snapshot_id TEXT PRIMARY KEY REFERENCES snapshots ON DELETE CASCADE,
  entries     TEXT NOT NULL
) STRICT;

CREATE TABLE scans (
  snapshot_id TEXT NOT NULL REFERENCES snapshots ON DELETE CASCADE,
  page        INTEGER NOT NULL,
  words       TEXT NOT NULL,
  PRIMARY KEY (snapshot_id, page)
) STRICT;
`
