-- Posts that an editor keeps out of an article's embed. A row outlasts its tweet, which may be restored.
CREATE TABLE hidden_posts (
    article bigint NOT NULL REFERENCES articles ON DELETE CASCADE,
    tweet   text COLLATE "C" NOT NULL,
    terms   bigint[] NOT NULL, -- by which its copies are known
    PRIMARY KEY (article, tweet)
);
