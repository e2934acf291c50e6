export const hidden: string = `
-- Only for a snapshot whose file hides something. Any other is partial if it has a warning.
CREATE TABLE hidden_parts (
  snapshot_id TEXT PRIMARY KEY REFERENCES snapshots ON DELETE CASCADE,
  parts       TEXT NOT NULL,
  is_partial  INTEGER NOT NULL
) STRICT;

-- The hidden parts that the user has included. Found by path after an edit, and by the file's bytes after a move.
CREATE TABLE included_parts (
  path  TEXT PRIMARY KEY,
  blob  TEXT NOT NULL,
  names TEXT NOT NULL
) STRICT;

-- Reference lists are now indexed too, so a search checks a match's kind as well as its scope.
DROP INDEX passage_places;
CREATE INDEX passage_places ON passages (id, snapshot_id, start, kind);
`
