-- Users' classifiers, and what the built-in ones and the encoder make of each article.

CREATE SEQUENCE trainings;

CREATE TABLE classifiers (
    name            text COLLATE "C" PRIMARY KEY,
    training        bigint NOT NULL DEFAULT nextval('trainings'), -- new with each change of the request
    request         bytea NOT NULL, -- JSON: the examples and the options, kept to train again in another format
    labels          text[] NOT NULL,
    state           text NOT NULL DEFAULT 'training',
    attempts        smallint NOT NULL DEFAULT 0,
    error           text,
    -- The rest is from the last training that finished, and serves until the next one has.
    trained         bigint, -- names the model in the caches of servers
    trained_at      timestamptz,
    format          bigint,
    model           bytea,
    report          jsonb,
    report_on_words jsonb
);

-- The two tables below have one writer at a time, who holds this row. So versions are in commit order.
CREATE TABLE reading_head (
    single  boolean PRIMARY KEY DEFAULT true CHECK (single),
    version bigint NOT NULL DEFAULT 0
);
INSERT INTO reading_head DEFAULT VALUES;

CREATE TABLE article_classes (
    article  bigint PRIMARY KEY REFERENCES articles ON DELETE CASCADE,
    revision bigint NOT NULL, -- of the article
    format   bigint NOT NULL,
    category text, -- both null for an article with no text, or in neither English nor Turkish
    tone     text
);

-- By encoder too, so that servers with different ones do not undo each other's work.
CREATE TABLE article_vectors (
    article  bigint NOT NULL REFERENCES articles ON DELETE CASCADE,
    encoder  bigint NOT NULL, -- the hash of its files
    revision bigint NOT NULL,
    version  bigint NOT NULL,
    vector   bytea, -- little-endian floats of 4 bytes; null for an article that is not in English
    PRIMARY KEY (article, encoder)
);
CREATE INDEX ON article_vectors (version);

-- Reading articles, and the index of claims, look only at what has changed.
CREATE INDEX ON articles (revision);
