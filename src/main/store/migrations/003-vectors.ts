export const vectors: string = `
-- Lets a search check a match's scope without reading its text.
CREATE INDEX passage_places ON passages (id, snapshot_id, start);

-- Ordinary tables, so that a deletion cascades and is overwritten even where sqlite-vec cannot be loaded.
CREATE TABLE passage_vectors (
  passage_id INTEGER PRIMARY KEY REFERENCES passages ON DELETE CASCADE,
  vector     BLOB NOT NULL
) STRICT;

-- A bit for each of a vector's numbers, stored by snapshot, so that a search scans little and only its own scope.
CREATE TABLE passage_signs (
  snapshot_id TEXT NOT NULL,
  start       INTEGER NOT NULL,
  model       TEXT NOT NULL,
  signs       BLOB NOT NULL,
  PRIMARY KEY (snapshot_id, start),
  FOREIGN KEY (snapshot_id, start) REFERENCES passages (snapshot_id, start) ON DELETE CASCADE
) STRICT, WITHOUT ROWID;

-- Snapshots whose passages all have vectors from one model.
CREATE TABLE embedded_snapshots (
  snapshot_id TEXT PRIMARY KEY REFERENCES snapshots ON DELETE CASCADE,
  model       TEXT NOT NULL
) STRICT, WITHOUT ROWID;
`
