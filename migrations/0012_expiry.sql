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

-- What the ranking of topics needs of an expired tweet, without its author.
ALTER TABLE matches ADD repeats_author boolean; -- its author has a later tweet that counts; null if it had no author
CREATE TABLE interactions (tweet text COLLATE "C" PRIMARY KEY); -- it addressed an author of an article that it counts for
