-- A revoked key keeps its row, so that revoking the last one does not open the server.
CREATE TABLE api_keys (
    hash       bytea PRIMARY KEY, -- SHA-256; a key is too long to guess, so it needs no slow hash
    name       text NOT NULL,
    scope      text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    revoked_at timestamptz
);
CREATE UNIQUE INDEX ON api_keys (name) WHERE revoked_at IS NULL;
