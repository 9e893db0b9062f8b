"""Use an installed newsecho as a newcomer would. `.ci/release.sh` installs it and generates the client."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
import unittest
from http.server import BaseHTTPRequestHandler, HTTPServer
from io import BytesIO
from pathlib import Path
from typing import Any

import httpx
from newsecho_client import AuthenticatedClient, models
from newsecho_client.api.alerts import create_alert
from newsecho_client.api.articles import save_article, upload_articles
from newsecho_client.api.embed import get_embed
from newsecho_client.api.popularity import get_popularity, rank_articles
from newsecho_client.api.scores import score_texts
from newsecho_client.api.state import get_status
from newsecho_client.api.tweets import upload_tweets
from newsecho_client.types import File
from standardwebhooks import Webhook

EXAMPLES = Path(__file__).parents[1] / "examples"
KEY = "the-admin-key-of-the-release-check"
URL = "https://daily.example/city/tram-derails"
TITLE = "Night tram derails on Larkspur Viaduct, blocking the Oakhaven line"


class Release(unittest.TestCase):
    def serve(self, *options: str) -> None:
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        # As root, Postgres runs as another user, who must pass through.
        folder.chmod(0o711)
        log = folder / "log"
        settings = {
            "PATH": os.environ["PATH"],
            "NEWSECHO_LISTEN": "127.0.0.1:0",
            "NEWSECHO_DATA_DIR": str(folder / "data"),
            "NEWSECHO_ENCODER": "none",
            "NEWSECHO_ADMIN_KEY": KEY,
        }
        command = ["newsecho", "serve", *options]
        with log.open("w") as output:
            server = subprocess.Popen(command, cwd=folder, env=settings, stderr=output)
        self.enterContext(server)
        self.addCleanup(server.terminate)
        while not (found := re.search(r"listening on (http\S+)\s", log.read_text())):
            self.assertIsNone(server.poll(), log.read_text())
            time.sleep(0.05)
        self.url = found[1]
        client = AuthenticatedClient(self.url, KEY, httpx_args={"trust_env": False})
        self.client = self.enterContext(client)

    def call(self, operation: Any, *path: str, **arguments: Any) -> Any:
        reply = operation.sync(*path, client=self.client, **arguments)
        self.assertNotIsInstance(reply, models.Problem)
        return reply

    def settle(self) -> None:
        deadline = time.monotonic() + 120
        while not self.call(get_status).settled:
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.05)

    def test_the_generated_client_does_the_main_job(self) -> None:
        self.serve()
        tram = models.ArticleRecord(id="tram", url=URL, title=TITLE)
        self.assertEqual(self.call(save_article, body=tram).domain, "daily.example")
        other = models.ArticleRecord(url=f"{URL}/other", title="Otters return")
        self.call(upload_articles, body=models.BatchArticleRecord(items=[other]))
        tweets = [
            models.Tweet(id="1", text="Walking home, then", urls=[URL]),
            models.Tweet(id="2", text=f"{TITLE}, they say"),
        ]
        self.call(upload_tweets, body=models.BatchTweet(items=tweets))
        table = File(BytesIO(b"id,text\n3,Lentil soup for supper\n"))
        self.assertEqual(self.call(upload_tweets, body=table).inserted, 1)
        self.settle()

        counts = self.call(get_popularity, "tram")
        self.assertEqual((counts.linked, counts.related), (1, 1))
        ranking = self.call(rank_articles).items
        self.assertIsInstance(ranking[0], models.RankedArticle)
        self.assertEqual([article.total for article in ranking], [2, 0])
        texts = ["Tram derailed on Larkspur Viaduct", "Soup for lunch"]
        scored = self.call(score_texts, body=models.ScoreRequest(URL, texts=texts))
        self.assertEqual([score.relevant for score in scored.scores], [True, False])
        posts = self.call(get_embed, url_query=URL).posts
        self.assertEqual({post.id for post in posts}, {"1", "2"})
        problem = get_popularity.sync("typo", client=self.client)
        self.assertEqual(problem.code, "unknown_article")

    def test_the_dashboard_demo_and_models_are_inside(self) -> None:
        self.serve("--demo")
        self.settle()
        self.assertGreater(self.call(get_popularity, "ferry").related, 0)
        web: httpx.Client = self.client.get_httpx_client()
        files = re.findall(r'"\.?/?(assets/[^"#]+)', web.get("/").text)
        self.assertTrue(files)
        for file in files:
            web.get(f"/{file}").raise_for_status()
        texts = {"texts": ["What a wonderful day, I love it"]}
        for name in ["good-bad", "news", "category", "sentiment"]:
            reply = web.post(f"/classifiers/{name}/predict", json=texts)
            reply.raise_for_status()
        self.assertEqual(reply.json()["predictions"][0]["label"], "positive")

    def test_the_reference_library_accepts_an_alerts_signature(self) -> None:
        received = []

        class Receiver(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                body = self.rfile.read(int(self.headers["content-length"]))
                received.append((body, dict(self.headers)))
                self.send_response(204)
                self.end_headers()

        self.serve("--allow-private-hosts", "127.0.0.1")
        receiver = self.enterContext(HTTPServer(("127.0.0.1", 0), Receiver))
        receiver.timeout = 120
        new = models.NewAlert(
            condition=models.AlertCondition.COUNT,
            threshold=1,
            webhook=f"http://127.0.0.1:{receiver.server_port}/",
        )
        secret = self.call(create_alert, body=new).secret
        self.call(save_article, body=models.ArticleRecord(url=URL, title=TITLE))
        tweet = models.Tweet(id="1", text=f"Geçmiş olsun {URL}")
        self.call(upload_tweets, body=models.BatchTweet(items=[tweet]))
        receiver.handle_request()
        message = models.AlertMessage.from_dict(Webhook(secret).verify(*received[0]))
        self.assertEqual(message.data.posts[0].text, tweet.text)

    def test_the_batch_script_waits_out_the_rate_limit(self) -> None:
        self.serve("--rate-limit", "1")
        lines = [json.dumps({"id": id, "text": "Tea"}) for id in range(1, 40)]
        lines[31] = '{"id": "no text"}'
        run = subprocess.run(
            [sys.executable, EXAMPLES / "post_batches.py", "--size", "2"],
            input="\n".join(lines),
            env={"NEWSECHO_SERVER": self.url, "NEWSECHO_KEY": KEY},
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual(run.returncode, 0, run.stderr)
        totals = {"inserted": 38, "updated": 0, "duplicates": 0, "rejected": 1}
        self.assertEqual(json.loads(run.stdout), totals)
        self.assertIn("line 32: ", run.stderr)
        self.assertIn("rate_limited", run.stderr)


if __name__ == "__main__":
    unittest.main()
