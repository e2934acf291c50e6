export const branches: string = `
-- How many events, calls and sources a run had at each checkpoint: what a branch from there begins with.
CREATE TABLE checkpoint_marks (
  run_id        TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
  checkpoint_id TEXT NOT NULL,
  events        INTEGER NOT NULL,
  calls         INTEGER NOT NULL,
  sources       INTEGER NOT NULL,
  PRIMARY KEY (run_id, checkpoint_id)
) STRICT;
`
