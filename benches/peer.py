"""What newsecho is timed against: a tuned script, and Postgres alone.

The script matches by tf-idf cosine on every core, with no feedback, no windows and no
canonical links, and stores everything durably.
"""

import os
import re
import time
from collections.abc import Iterable, Sequence
from typing import Any

import orjson
import psycopg
import Stemmer
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer
from sparse_dot_topn import sp_matmul_topn
from workload import BATCH, Record

LINK_OR_WORD = re.compile(r"https?://\S+|(\w{2,})")
TWEET_COLUMNS = "id text PRIMARY KEY, text text, author text, created_at timestamptz"


def script_seconds(database: str, bodies: list[bytes]) -> float:
    """`bodies` are the articles, then each batch of tweets, as JSON Lines."""
    stem = Stemmer.Stemmer("english", 10**6).stemWords

    def analyze(text: str) -> Any:
        words = LINK_OR_WORD.findall(text.lower())
        return stem([w for w in words if w and w not in ENGLISH_STOP_WORDS])

    def store(table: str, rows: Iterable[Sequence[object]]) -> None:
        with connection.cursor().copy(f"COPY peer.{table} FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)

    with psycopg.connect(database) as connection:
        start = time.monotonic()
        connection.execute(f"""CREATE SCHEMA peer
            CREATE TABLE tweets ({TWEET_COLUMNS})
            CREATE TABLE articles (id text PRIMARY KEY, url text, text text)
            CREATE TABLE links (url text, tweet text) CREATE INDEX ON links (url)
            CREATE TABLE matches (article text, tweet text, score real,
                PRIMARY KEY (article, tweet))""")
        parsed = ([orjson.loads(x) for x in body.splitlines()] for body in bodies)
        news = [
            (a["id"], a["url"], f"{a['title']} {a.get('body', '')}")
            for a in next(parsed)
        ]
        store("articles", news)
        tfidf = TfidfVectorizer(analyzer=analyze, sublinear_tf=True)
        by_term = tfidf.fit_transform(text for _, _, text in news).T.tocsr()
        for posts in parsed:
            vectors = tfidf.transform(post["text"] for post in posts)
            best = sp_matmul_topn(
                vectors, by_term, top_n=10, threshold=0.4, n_threads=os.cpu_count()
            ).tocoo()
            found = zip(best.col.tolist(), best.row.tolist(), best.data.tolist())
            store("matches", ((news[a][0], posts[p]["id"], s) for a, p, s in found))
            store("links", ((u, p["id"]) for p in posts for u in p.get("urls", [])))
            store("tweets", map(columns, posts))
            connection.commit()
        return time.monotonic() - start


def floor_seconds(database: str, tweets: list[Record]) -> float:
    """COPY of rows that are already formatted, into a table with a primary key."""
    special = re.compile(r"[\\\t\r\n]")
    rows = [
        "\t".join(special.sub(" ", str(v)) if v else r"\N" for v in columns(t)) + "\n"
        for t in tweets
    ]
    blocks = [
        "".join(rows[at : at + BATCH]).encode() for at in range(0, len(rows), BATCH)
    ]
    with psycopg.connect(database, autocommit=True) as connection:
        start = time.monotonic()
        connection.execute(f"CREATE TABLE floor ({TWEET_COLUMNS})")
        for block in blocks:
            with connection.cursor().copy("COPY floor FROM STDIN") as copy:
                copy.write(block)
        return time.monotonic() - start


def columns(tweet: Record) -> list[object]:
    return [tweet.get(name) for name in ("id", "text", "author", "created_at")]
