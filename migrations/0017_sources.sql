-- Sources that the server collects posts from. A collected post has 0 as its `upload`.

CREATE TABLE sources (
    id             bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    kind           text NOT NULL,
    url            text NOT NULL,
    api_url        text,
    hashtags       text[] NOT NULL,
    token          text,
    monthly_posts  bigint,
    enabled        boolean NOT NULL DEFAULT true,
    revision       bigint NOT NULL DEFAULT 0, -- grows with each change by a user
    turn           bigint NOT NULL DEFAULT 0, -- grows when a server takes it. A write for another turn or revision fails
    held_at        timestamptz, -- when that server was last heard of
    cursors        jsonb NOT NULL DEFAULT '{}', -- written with the posts that they stand behind
    read_through   timestamptz,
    posts          bigint NOT NULL DEFAULT 0,
    skipped        bigint NOT NULL DEFAULT 0,
    recent_posts   double precision NOT NULL DEFAULT 0, -- as of `saved_at`. A post's part fades over a minute
    saved_at       timestamptz NOT NULL DEFAULT now(),
    is_failing     boolean NOT NULL DEFAULT false,
    last_error     text,
    last_error_at  timestamptz,
    budget_month   date,
    budget_used    bigint NOT NULL DEFAULT 0
);
CREATE UNIQUE INDEX ON sources (kind, md5(url), hashtags);

-- They outlast their source, as its posts do.
CREATE TABLE gaps (
    source   bigint NOT NULL,
    platform text NOT NULL,
    since    timestamptz NOT NULL,
    until    timestamptz NOT NULL,
    PRIMARY KEY (source, since)
);

-- A Mastodon instance names a deleted status, and a reply's parent, only by its own number for it.
CREATE TABLE statuses (
    source     bigint NOT NULL REFERENCES sources ON DELETE CASCADE,
    number     text COLLATE "C" NOT NULL,
    tweet      text COLLATE "C" NOT NULL,
    checked_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (source, number)
);
CREATE INDEX ON statuses (tweet);

ALTER TABLE tweet_head
    ADD dropped_through timestamptz, -- collected posts before it are gone, unless they count. Null until there is a source
    ADD expired_from    timestamptz; -- no tweet before it has expired or been dropped. Null if any may have
