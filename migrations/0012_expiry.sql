-- An expired tweet leaves `tweets`, and stays in the counts.

ALTER TABLE tweet_head ADD expired_through timestamptz; -- the time of the newest one
ALTER TABLE tweet_log ADD expired boolean NOT NULL DEFAULT false; -- why the tweets in `removed` left
ALTER TABLE matches ADD expired boolean NOT NULL DEFAULT false;
-- It counts, so no upload may add it again. The other two let the upload that added it be taken back.
ALTER TABLE deleted_tweets ADD expired boolean NOT NULL DEFAULT false, ADD minute timestamptz, ADD upload bigint;

-- A timeline shows all tweets beside those of its article.
CREATE TABLE expired_minutes (
    minute timestamptz PRIMARY KEY,
    tweets bigint NOT NULL
);
