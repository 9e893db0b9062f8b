-- Posts that an editor puts first in an article's embed.
CREATE TABLE featured_posts (
    article     bigint NOT NULL REFERENCES articles ON DELETE CASCADE,
    tweet       text COLLATE "C" NOT NULL,
    featured_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (article, tweet)
);
