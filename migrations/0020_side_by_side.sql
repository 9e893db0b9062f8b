LOCK TABLE shards;

-- An upload logs its chunk with no version, and so waits for no other. A reader numbers the entries that have committed.
-- The free room lets it do so on a full disk.
ALTER TABLE tweet_log DROP CONSTRAINT tweet_log_pkey, ALTER version DROP NOT NULL, ADD UNIQUE (version), SET (fillfactor = 50);

-- The servers that do background work. Only those of the newest release do it, and they divide the shards among them.
DROP TABLE releases;
CREATE TABLE workers (
    name        text PRIMARY KEY, -- the `application_name` of its sessions
    rank        bigint[] NOT NULL, -- greater for a newer release
    is_matching boolean NOT NULL, -- it has its index and its encoder
    seen_at     timestamptz NOT NULL
);
