-- Counts are split by language. Null for a tweet that expired before this was kept.
ALTER TABLE matches ADD language text;

-- The share of a training that is done, where its algorithm can tell.
ALTER TABLE classifiers ADD progress real;
