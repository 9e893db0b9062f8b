-- The servers of 0.1.0 may still be running. Taking their locks in their order cannot deadlock with them.
LOCK TABLE shards;

-- The releases whose workers run on this database. Only the newest does background work.
CREATE TABLE releases (
    rank    bigint[] PRIMARY KEY, -- greater for a newer one
    seen_at timestamptz NOT NULL
);

-- 0.1.0 does not read that table. It claims shards by this column's old name, so it now stops matching.
ALTER TABLE shards RENAME worked_at TO passed_at;
