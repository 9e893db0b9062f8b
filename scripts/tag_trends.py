#!/usr/bin/env python3
"""Makes labelled trends from labelled tweets, for `newsecho evaluate`: tag_trends.py FILE... > trends.jsonl

Each file has JSON Lines of `text` and `label`. A trend is the tweets that share a hashtag or a mention, and has their
commonest label. A tweet joins only the trend of its commonest tag, so that no two trends share one.
"""

import fileinput
import json
import re
from collections import Counter, defaultdict

FEWEST_TWEETS = 5
# TweetTopic writes a verified account as {@Name@}, and any other as {{USERNAME}}.
TAG = re.compile(r"\{@[^@]+@}|[#@]\w+")


def main() -> None:
    with fileinput.input(encoding="utf-8") as lines:
        tweets = [json.loads(line) for line in lines]
    tags = [sorted(set(TAG.findall(tweet["text"].lower()))) for tweet in tweets]
    uses = Counter(tag for own in tags for tag in own)
    trends = defaultdict(list)
    for tweet, own in zip(tweets, tags, strict=True):
        if own:
            trends[max(own, key=uses.__getitem__)].append(tweet)
    for topic, members in sorted(trends.items()):
        if len(members) >= FEWEST_TWEETS:
            [(label, _)] = Counter(tweet["label"] for tweet in members).most_common(1)
            texts = [tweet["text"] for tweet in members]
            print(json.dumps({"topic": topic, "label": label, "tweets": texts}))


if __name__ == "__main__":
    main()
