SELECT pg_advisory_xact_lock('tweets'::regclass::bigint);

-- A Twitter id holds the time of its tweet.
UPDATE tweets SET created_at = timestamptz 'epoch' + ((id::bigint >> 22) + 1288834974657) * interval '1 millisecond'
WHERE created_at IS NULL AND platform = 'twitter' AND id ~ '^([1-9][0-9]{14,17}|[1-3][0-9]{18})$';

-- Deleting a tweet finds its retweets: by its id, or else by the handle in `RT @handle:`.
CREATE INDEX ON tweets (retweet_of) WHERE retweet_of IS NOT NULL;
CREATE INDEX ON tweets (lower(left(split_part(split_part(substr(text, 5), ':', 1), '@', 1), 64)))
    WHERE retweet_of IS NULL AND starts_with(text, 'RT @');

-- Hashes of its first words and of its author tell a deleted tweet from another with its id, and know its retweets.
ALTER TABLE deleted_tweets ADD opening bigint, ADD author bigint;
CREATE INDEX ON deleted_tweets (opening) WHERE author IS NOT NULL;

-- The id made for a record depends on how its time is read. This leads from the record as written to that id.
CREATE TABLE written_records (
    hash  bigint PRIMARY KEY,
    tweet text NOT NULL
);

ALTER TABLE matches ADD account_id bigint;

-- That of an undated article follows from its linking tweets.
ALTER TABLE fits ADD window_from timestamptz, ADD window_to timestamptz;

-- Streams' notices, kept for the posts that arrive after them.
CREATE TABLE withheld_tweets (id text COLLATE "C" PRIMARY KEY);
CREATE TABLE closed_accounts (author_id text COLLATE "C" PRIMARY KEY);
