CREATE TABLE runs (
  id      INTEGER PRIMARY KEY,
  command TEXT NOT NULL, -- a JSON array
  started REAL NOT NULL, -- times are Unix seconds
  ended   REAL           -- NULL while it runs, and if it died
);
CREATE TABLE tasks (
  id        INTEGER PRIMARY KEY, -- in order of finishing
  run       INTEGER NOT NULL REFERENCES runs,
  key       TEXT NOT NULL,       -- the same in every run
  parent    TEXT,                -- the key of the task that submitted it
  name      TEXT NOT NULL,
  arguments TEXT,                -- a future stands as its task's key
  inputs    TEXT NOT NULL,       -- a JSON array of keys
  ranks     INTEGER NOT NULL,
  facet     TEXT,                -- these three are of its first rank
  host      TEXT,
  rank      INTEGER,
  submitted REAL NOT NULL,
  started   REAL,
  ended     REAL,
  attempts  INTEGER NOT NULL,
  outcome   TEXT NOT NULL,       -- 'done' or 'failed'
  error     TEXT,
  result    TEXT,
  value     BLOB                 -- the result in CBOR
);
