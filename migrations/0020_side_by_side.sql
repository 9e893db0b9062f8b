LOCK TABLE shards;

-- An upload logs its chunk with no version, and so waits for no other. A reader numbers the entries that have committed.
-- With free room in its page, that seldom needs more of a disk that is full.
ALTER TABLE tweet_log DROP CONSTRAINT tweet_log_pkey, ALTER version DROP NOT NULL, ADD UNIQUE (version), SET (fillfactor = 50);

-- The servers that do background work. Only those of the newest release do it, and they divide the shards among them.
DROP TABLE releases;
CREATE TABLE workers (
    name        text PRIMARY KEY, -- the `application_name` of its sessions
    rank        bigint[] NOT NULL, -- greater for a newer release
    is_matching boolean NOT NULL, -- it has loaded its index
    seen_at     timestamptz NOT NULL
);
