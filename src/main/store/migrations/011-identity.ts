export const identity: string = `
ALTER TABLE snapshots ADD COLUMN kind TEXT;
ALTER TABLE snapshots ADD COLUMN period TEXT;

-- A correction belongs to a file's bytes, wherever they are. The path and the snapshot are where and how they were last
-- read, and serve to recognise an edited version. One whose document is no longer stored can be matched to nothing.
CREATE TABLE corrections_by_blob (
  blob        TEXT PRIMARY KEY,
  path        TEXT NOT NULL,
  snapshot_id TEXT NOT NULL,
  details     TEXT NOT NULL
) STRICT;
INSERT OR REPLACE INTO corrections_by_blob
  SELECT blob, path, id, details FROM corrections JOIN snapshots ON id = snapshot_id ORDER BY corrections.rowid;
DROP TABLE corrections;
ALTER TABLE corrections_by_blob RENAME TO corrections;
`
