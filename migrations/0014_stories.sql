-- Stories, and the difference between an article's own news and its story.

ALTER TABLE articles ADD require text[], ADD exclude text[];

-- Articles to group. Requests only add rows; grouping removes those that it has read, and queues their refits.
CREATE TABLE regroups (
    article  bigint NOT NULL,
    revision bigint NOT NULL,
    asked_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (revision, article)
);
INSERT INTO regroups (article, revision) SELECT key, revision FROM articles;

-- Whoever holds this row is the only writer of the two tables below. It is locked before the catalog's.
CREATE TABLE story_head (
    single     boolean PRIMARY KEY DEFAULT true CHECK (single),
    last_story bigint NOT NULL DEFAULT 0
);
INSERT INTO story_head DEFAULT VALUES;

CREATE TABLE story_articles (
    article          bigint PRIMARY KEY,
    story            bigint NOT NULL,
    pinned           boolean NOT NULL DEFAULT false, -- an editor chose the story
    published_at     timestamptz,
    boilerplate_head smallint NOT NULL DEFAULT 0, -- how many sentences at each end of the body
    boilerplate_tail smallint NOT NULL DEFAULT 0,
    rivals           bigint[] NOT NULL DEFAULT '{}',
    siblings         bigint[] NOT NULL DEFAULT '{}', -- the rivals that are of the same story
    edges            bytea, -- these two are made from its text, and made again by a release that reads it differently
    vocabulary       bytea
);
CREATE INDEX ON story_articles (story);
CREATE INDEX ON story_articles (published_at);


-- So that the id of a story that has joined another goes on working.
CREATE TABLE merged_stories (
    story bigint PRIMARY KEY,
    heir  bigint NOT NULL
);
CREATE INDEX ON merged_stories (heir);

-- False for a post that the article's matcher found on its story, but not on its own news.
ALTER TABLE matches ADD own boolean NOT NULL DEFAULT true;
ALTER TABLE matches DROP CONSTRAINT matches_pkey, ADD PRIMARY KEY (article, at, tweet) INCLUDE (linked, own);
ALTER TABLE counts ADD story bigint NOT NULL DEFAULT 0; -- how many of those it has

ALTER TABLE alerts ADD watch text NOT NULL DEFAULT 'articles';
DROP INDEX alerts_condition_threshold_coalesce_md5_idx;
CREATE UNIQUE INDEX ON alerts (condition, threshold, watch, coalesce(article, 0), md5(coalesce(domain, '') || ' ' || webhook));
