-- What is fetched in the background: articles' pages, feeds and short links.

CREATE TABLE fetches (
    kind     text NOT NULL,
    key      bigint NOT NULL, -- of the article or the feed, or the hash of the short link
    url      text NOT NULL,
    host     text NOT NULL,
    attempts integer NOT NULL DEFAULT 0, -- since the last success; raised when an attempt starts
    due_at   timestamptz DEFAULT now(), -- null once it is given up
    error    text,
    PRIMARY KEY (kind, key)
);
CREATE INDEX ON fetches (host, due_at) WHERE due_at IS NOT NULL;

-- One server at a time calls a host. It moves `free_at` ahead, so a killed server holds none for long.
CREATE TABLE fetch_hosts (
    host    text PRIMARY KEY,
    free_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE feeds (
    key              bigint PRIMARY KEY, -- the hash of its canonical address
    interval_minutes integer NOT NULL,
    etag             text,
    last_modified    text,
    items            bigint[] NOT NULL DEFAULT '{}', -- hashes of the items that it last held
    articles_added   bigint NOT NULL DEFAULT 0,
    read_at          timestamptz
);
