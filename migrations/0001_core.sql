-- Three groups of tables, each with one kind of writer, so that writers never wait for each other's rows:
-- uploads write the tweets, requests the catalog, and the holder of a shard its results.

---------------------------------------------------------------------------------------------------- Tweets

CREATE SEQUENCE tweet_chunks;

CREATE TABLE tweets (
    id         text COLLATE "C" PRIMARY KEY,
    chunk      bigint NOT NULL, -- the transaction that last wrote the row
    text       text NOT NULL,
    author     text,
    author_id  text,
    created_at timestamptz,
    urls       text[],
    retweet_of text,
    reply_to   text,
    quote_of   text,
    language   text,
    platform   text,
    permalink  text,
    mentions   text[],
    hashtags   text[],
    likes      bigint,
    reposts    bigint,
    replies    bigint,
    quotes     bigint,
    truncated  boolean NOT NULL,
    restricted boolean NOT NULL DEFAULT false
);


CREATE TABLE deleted_tweets (id text COLLATE "C" PRIMARY KEY);

-- A writer raises the version last and holds the row until it commits, so versions are in commit order.
CREATE TABLE tweet_head (
    single     boolean PRIMARY KEY DEFAULT true CHECK (single),
    version    bigint NOT NULL DEFAULT 0,
    tweets     bigint NOT NULL DEFAULT 0,
    changed_at timestamptz NOT NULL DEFAULT now()
);
INSERT INTO tweet_head DEFAULT VALUES;

CREATE TABLE tweet_log (
    version bigint PRIMARY KEY,
    chunk   bigint,
    written bigint NOT NULL,
    ids     text NOT NULL, -- those written, a line each: cheaper than an index on the tweets' chunk
    removed text[] NOT NULL, -- deleted, or replaced by a row of this chunk
    at      timestamptz NOT NULL DEFAULT clock_timestamp()
);
ALTER TABLE tweet_log ALTER ids SET STORAGE EXTERNAL; -- compressing them would hold up every upload

--------------------------------------------------------------------------------------------------- Catalog

-- Writers of the catalog take turns by locking this row first.
CREATE TABLE catalog_head (
    single   boolean PRIMARY KEY DEFAULT true CHECK (single),
    revision bigint NOT NULL DEFAULT 0,
    articles bigint NOT NULL DEFAULT 0,
    last_key bigint NOT NULL DEFAULT 0,
    loaded_at timestamptz NOT NULL DEFAULT now() -- when several articles were last added at once
);
INSERT INTO catalog_head DEFAULT VALUES;

CREATE TABLE articles (
    key            bigint PRIMARY KEY, -- never reused, unlike the id
    revision       bigint NOT NULL,
    id             text COLLATE "C" NOT NULL UNIQUE,
    url            text NOT NULL,
    aliases        text[],
    domain         text NOT NULL,
    title          text,
    folded_title   text,
    body           text,
    language       text, -- as given
    published_at   timestamptz,
    updated_at     timestamptz,
    window_from    timestamptz,
    window_to      timestamptz,
    text_state     text NOT NULL,
    text_problem   text,
    active_matcher bigint -- null for the built-in one
);

CREATE TABLE article_links (
    link     bigint PRIMARY KEY, -- the hash of a canonical address
    article  bigint NOT NULL,
    revision bigint NOT NULL
);
CREATE INDEX ON article_links (article);
CREATE INDEX ON article_links (revision);

CREATE TABLE short_links (
    short    bigint PRIMARY KEY,
    long     bigint NOT NULL,
    short_url text NOT NULL,
    long_url text NOT NULL,
    revision bigint NOT NULL
);
CREATE INDEX ON short_links (long);
CREATE INDEX ON short_links (revision);

CREATE TABLE matchers (
    article    bigint NOT NULL REFERENCES articles ON DELETE CASCADE,
    number     bigint GENERATED ALWAYS AS IDENTITY,
    method     text NOT NULL,
    training   text NOT NULL,
    threshold  real,
    PRIMARY KEY (article, number)
);

CREATE TABLE labels (
    article  bigint NOT NULL REFERENCES articles ON DELETE CASCADE,
    tweet    text COLLATE "C" NOT NULL,
    relevant boolean, -- null while a sampled tweet waits for its mark
    sampled  boolean NOT NULL DEFAULT false,
    PRIMARY KEY (article, tweet)
);
CREATE INDEX ON labels (tweet);

-- Articles to refit and recount. Requests only add rows; the shard's holder removes those that it has read.
CREATE TABLE jobs (
    shard    smallint NOT NULL GENERATED ALWAYS AS (article % 16) STORED,
    article  bigint NOT NULL,
    revision bigint NOT NULL,
    attempts smallint NOT NULL DEFAULT 0,
    error    text,
    due_at   timestamptz DEFAULT now(), -- null once the job is set aside
    PRIMARY KEY (shard, article, revision)
);

--------------------------------------------------------------------------------------------------- Results

CREATE TABLE shards (
    shard            smallint PRIMARY KEY,
    matched_through  bigint NOT NULL DEFAULT 0, -- the version of the tweets that its counts reflect
    reviewed_through bigint NOT NULL DEFAULT 0, -- the last version at which no matcher was due a refit
    fits_version     bigint NOT NULL DEFAULT 0,
    worked_at        timestamptz NOT NULL DEFAULT now()
);
INSERT INTO shards (shard) SELECT generate_series(0, 15);

CREATE TABLE fits (
    shard    smallint NOT NULL GENERATED ALWAYS AS (article % 16) STORED,
    article  bigint NOT NULL,
    revision bigint NOT NULL, -- of the article
    format   bigint NOT NULL,
    models   bytea NOT NULL,
    PRIMARY KEY (shard, article)
);
ALTER TABLE fits ALTER models SET STORAGE EXTERNAL; -- hashes and weights do not compress

CREATE TABLE matches (
    article   bigint NOT NULL,
    at        bigint NOT NULL, -- microseconds since 1970; the least bigint for an undated tweet
    author    bigint,
    score     real,
    post_type smallint NOT NULL,
    linked    boolean NOT NULL,
    marked    boolean NOT NULL,
    tweet     text COLLATE "C" NOT NULL,
    platform  text,
    links     bytea, -- of a related tweet: the hashes of its links, 8 bytes each, big-endian
    added     bigint, -- grows with each pass that adds to an article's matches; null for those of a refit
    PRIMARY KEY (article, at, tweet) INCLUDE (linked)
);
CREATE INDEX ON matches (tweet);
CREATE INDEX ON matches (article, added) WHERE added IS NOT NULL;

CREATE SEQUENCE count_stamps;

-- An article that never had a match has no row.
CREATE TABLE counts (
    article  bigint PRIMARY KEY,
    linked   bigint NOT NULL,
    related  bigint NOT NULL,
    first_at bigint NOT NULL, -- no match lies before it
    last_at  bigint NOT NULL, -- nor after it
    stamp    bigint NOT NULL DEFAULT nextval('count_stamps'), -- changes whenever the article's matches do
    epoch    bigint NOT NULL DEFAULT nextval('count_stamps') -- changes whenever one is taken away
);
