-- A batch of tweets costs what it changes and what is open, whatever else is stored.

LOCK TABLE shards;

ALTER TABLE fits
    ADD written  bigint NOT NULL DEFAULT 0, -- its shard's `fits_version`, so that a server reads only the fits that changed
    ADD closed   tstzrange, -- its window, once the tweets have passed it. Workers then keep it out of memory
    ADD sources  bigint[], -- of a closed fit: the hashes of the tweets whose deletion outdates it
    ADD by_words boolean NOT NULL DEFAULT false; -- it would gain from an encoder
CREATE INDEX ON fits (shard, written);
CREATE INDEX ON fits (format);
CREATE INDEX ON fits (shard) WHERE closed IS NULL;
CREATE INDEX ON fits USING gist (closed) WHERE closed IS NOT NULL;
-- Every search would read the list of pending entries.
CREATE INDEX ON fits USING gin (sources) WITH (fastupdate = off) WHERE closed IS NOT NULL;

CREATE INDEX ON articles (revision);
CREATE INDEX ON articles (published_at);
CREATE INDEX ON counts (last_at);
