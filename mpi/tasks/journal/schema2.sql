ALTER TABLE runs ADD COLUMN build TEXT;  -- JSON: the program's digest, module, version and settings
ALTER TABLE tasks ADD COLUMN blobs TEXT; -- JSON: the digests of a large value and of the result's files
CREATE TABLE files (
  digest  TEXT NOT NULL,
  part    INTEGER NOT NULL, -- from 0
  content BLOB NOT NULL,
  PRIMARY KEY (digest, part)
);
CREATE TABLE pending (
  key       TEXT PRIMARY KEY,
  parent    TEXT,
  name      TEXT NOT NULL,
  arguments TEXT,
  ranks     INTEGER NOT NULL,
  priority  INTEGER NOT NULL,
  state     TEXT NOT NULL, -- 'waiting' for inputs, 'queued' or 'running'
  facet     TEXT,          -- these three and started are set while it runs
  host      TEXT,
  rank      INTEGER,
  submitted REAL NOT NULL,
  started   REAL
) WITHOUT ROWID;
CREATE TABLE requests (
  id       INTEGER PRIMARY KEY AUTOINCREMENT,
  key      TEXT NOT NULL CONSTRAINT "key must be a task's key" CHECK (length(key) = 32 AND key NOT GLOB '*[^0-9a-fA-F]*'),
  action   TEXT NOT NULL CONSTRAINT "action must be cancel or priority" CHECK (lower(action) IN ('cancel', 'priority')),
  priority INTEGER CONSTRAINT "priority must be a whole number of 32 bits"
           CHECK (lower(action) <> 'priority' OR typeof(priority) = 'integer' AND priority BETWEEN -2147483648 AND 2147483647),
  run      INTEGER REFERENCES runs, -- the job sets these two when it reads the request
  taken    REAL
);
