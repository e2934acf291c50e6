export const mcp: string = `
CREATE TABLE mcp_servers (
  name        TEXT PRIMARY KEY,
  -- New whenever the definition changes, so that nothing given to one server passes to the next of its name.
  revision    TEXT NOT NULL,
  target      TEXT NOT NULL,
  has_secrets INTEGER NOT NULL,
  stays_local INTEGER NOT NULL DEFAULT 0,
  -- What it last listed, so that it need not be started until a tool is called.
  catalogue   TEXT NOT NULL DEFAULT 'null'
) STRICT;

-- A tool with no row is on, and asks.
CREATE TABLE mcp_tools (
  server TEXT NOT NULL REFERENCES mcp_servers ON DELETE CASCADE,
  name   TEXT NOT NULL,
  use    TEXT NOT NULL CHECK (use IN ('off', 'asks', 'unasked')),
  PRIMARY KEY (server, name)
) STRICT;
`
