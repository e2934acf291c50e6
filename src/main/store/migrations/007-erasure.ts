export const erasure: string = `
-- The nearest rule at or above a path decides whether it may be read.
CREATE TABLE path_rules (
  path TEXT PRIMARY KEY,
  rule TEXT NOT NULL CHECK (rule IN ('forgotten', 'removed', 'restored'))
) STRICT;
INSERT INTO path_rules SELECT path, 'forgotten' FROM forgotten_files;
DROP TABLE forgotten_files;

-- A folder that a run has read, and that no folder of the library is or holds, was removed by the user.
INSERT OR IGNORE INTO path_rules
SELECT DISTINCT input ->> 'folder' AS folder, 'removed' FROM runs JOIN run_sources ON run_id = id
WHERE via = 'folder' AND source != folder AND NOT EXISTS (
  SELECT 1 FROM folders
  WHERE substr(folder, 1, length(path)) = path AND substr(folder, length(path) + 1, 1) IN ('', '/', '\\'));
INSERT OR IGNORE INTO path_rules SELECT path, 'restored' FROM folders;

-- How a file that is kept out is known under another name. The path is empty once its rule has gone.
CREATE TABLE file_identities (
  identity TEXT NOT NULL,
  path     TEXT NOT NULL,
  size     INTEGER NOT NULL,
  rule     TEXT NOT NULL CHECK (rule IN ('forgotten', 'removed')),
  PRIMARY KEY (identity, path)
) STRICT;
CREATE INDEX file_identities_by_path ON file_identities (path);
CREATE INDEX file_identities_by_size ON file_identities (size);
-- So that the next scan takes their identities.
UPDATE folder_files SET fingerprint = '' WHERE state = 'forgotten';

-- A file that took a password cannot be read again unaided, so its snapshot waits a while for it to turn up elsewhere.
CREATE TABLE unlocked_snapshots (
  snapshot_id TEXT PRIMARY KEY REFERENCES snapshots ON DELETE CASCADE,
  folder      TEXT NOT NULL REFERENCES folders ON DELETE CASCADE,
  path        TEXT NOT NULL,
  missed_at   TEXT
) STRICT;

-- The files under snapshots/ that this database put there. It removes no other.
CREATE TABLE own_blobs (blob TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;
INSERT INTO own_blobs SELECT DISTINCT blob FROM snapshots;
`
