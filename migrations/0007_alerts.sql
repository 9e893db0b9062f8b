-- No table here holds a tweet's words, only ids and hashes, so deleting a tweet needs no cleaning up.

CREATE TABLE alerts (
    key         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    id          text NOT NULL UNIQUE DEFAULT 'alert_' || left(md5(gen_random_uuid()::text), 16),
    name        text,
    condition   text NOT NULL,
    threshold   bigint NOT NULL,
    article     bigint REFERENCES articles ON DELETE CASCADE,
    domain      text,
    webhook     text NOT NULL,
    secret      text NOT NULL,
    enabled     boolean NOT NULL DEFAULT true,
    created_at  timestamptz NOT NULL DEFAULT now(),
    checked_at  timestamptz NOT NULL DEFAULT now(),
    progress    bigint NOT NULL DEFAULT -1, -- how far matching had got at that check
    quiet_until timestamptz NOT NULL DEFAULT now() -- while a message is on its way, or the webhook asked for a pause
);
CREATE UNIQUE INDEX ON alerts (condition, threshold, coalesce(article, 0), md5(coalesce(domain, '') || ' ' || webhook));

-- What is above an alert's threshold. A row and its delivery are written together, so a crossing fires once.
CREATE TABLE crossings (
    alert   bigint NOT NULL REFERENCES alerts ON DELETE CASCADE,
    subject bigint NOT NULL, -- an article's key, or the hash of a trend's term
    seen_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (alert, subject)
);

-- The queue of messages and their log. A message's words are made from these when it is sent or shown.
CREATE TABLE deliveries (
    alert        bigint NOT NULL REFERENCES alerts ON DELETE CASCADE,
    number       bigint GENERATED ALWAYS AS IDENTITY,
    id           text NOT NULL DEFAULT 'msg_' || md5(gen_random_uuid()::text),
    value        bigint, -- what was measured; null in a test
    article      bigint,
    terms        bigint[] NOT NULL DEFAULT '{}', -- of a trend
    sample       text[] NOT NULL DEFAULT '{}', -- the ids of some of its tweets
    created_at   timestamptz NOT NULL DEFAULT now(),
    due_at       timestamptz DEFAULT now(), -- null once it is delivered or given up
    attempted_at timestamptz[] NOT NULL DEFAULT '{}',
    errors       text[] NOT NULL DEFAULT '{}', -- for each attempt; null for a success
    PRIMARY KEY (alert, number)
);
CREATE INDEX ON deliveries (alert, due_at) WHERE due_at IS NOT NULL;
