-- What users teach the categories of trends with. An account is the hash of its handle, as in `matches`.

-- Writers of these tables take turns by raising the revision first. Models are refitted when it has changed.
CREATE TABLE trend_head (
    single   boolean PRIMARY KEY DEFAULT true CHECK (single),
    revision bigint NOT NULL DEFAULT 0
);
INSERT INTO trend_head DEFAULT VALUES;

CREATE TABLE labelled_trends (
    key   bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    topic text COLLATE "C" NOT NULL,
    day   text COLLATE "C" NOT NULL,
    label text NOT NULL,
    -- Side by side: each listed account, and its number of tweets.
    authors       bigint[] NOT NULL,
    author_tweets bigint[] NOT NULL,
    UNIQUE (topic, day)
);

CREATE TABLE labelled_tweets (
    trend     bigint NOT NULL REFERENCES labelled_trends ON DELETE CASCADE,
    id        text COLLATE "C" NOT NULL,
    author    text,
    author_id text,
    record    text NOT NULL, -- the API's plain record, as JSON
    PRIMARY KEY (trend, id)
);
CREATE INDEX ON labelled_tweets (id);

CREATE TABLE follows (
    follower bigint NOT NULL,
    followed bigint NOT NULL,
    PRIMARY KEY (follower, followed)
);
