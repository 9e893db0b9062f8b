#!/usr/bin/env bash
# Writes tests/releases/VERSION: a small backup, and the answers that every later release must give from it.
# Usage, once for each release: scripts/release_backup.sh PROGRAM
set -euo pipefail
program=$(realpath "$1")
cd "$(dirname "$0")/.."
source scripts/scratch_server.sh
# Tweets from before 2021 expire. The alert and the source name this server, so nothing else is called.
serve "$program" --expire-after "$(($(date +%s) - $(date --date 2021-01-01 +%s)))s" --allow-private-hosts 127.0.0.1

call() { curl --silent --show-error --fail-with-body "$url$1" "${@:2}"; }
send() { call "$1" --data-binary "${2:-@-}" >/dev/null; }
await() { until [[ $(call "$1") == *"$2"* ]]; do sleep 0.1; done; }

send /articles/batch <<'END'
id|url|published_at|title|body
ferry|https://news.example/ferry|2025-03-10|Ferry Marigold runs aground off Kestrel Point|The ferry Marigold ran aground in fog off Kestrel Point. Lifeboats took 212 passengers off the ferry. Tugs will refloat the Marigold at high tide. The harbour closed Kestrel Point to passengers.
köprü|https://haber.example/kopru|2025-03-10|Sel Karadere köprüsünü yıktı|Şiddetli yağmurun ardından gelen sel Karadere köprüsünü yıktı. Köprü yıkılınca üç köyün yolu kapandı. Valilik köprünün yeniden yapılacağını açıkladı.
END
send /tweets <<'END'
id|author|created_at|retweet_of|text
1|ada|2025-03-10T09:00Z||Stranded in the fog https://news.example/ferry?utm_source=x
2|ben|2025-03-10T10:00Z||Lifeboats out for the Marigold https://bit.ly/3kestrel
3|cem|2025-03-10T11:00Z|1|RT @ada: Stranded in the fog
4|dot|2025-03-11T08:00Z||The ferry Marigold is still aground off Kestrel Point
5|eve|2025-03-11T09:00Z||212 passengers taken off the Marigold by lifeboats at Kestrel Point
6|fay|2025-03-11T10:00Z||My aunt was on that boat
7|gus|2025-03-11T11:00Z||Planting marigolds today
8|hal|2025-03-30T11:00Z||Remember the ferry Marigold aground off Kestrel Point?
9|ivo|2025-03-11T12:00Z||To be deleted https://news.example/ferry
10|ışık|2025-03-10T12:00Z||Geçmiş olsun https://haber.example/kopru
11|can|2025-03-10T13:00Z||Sel Karadere köprüsünü yıkmış, üç köyün yolu kapalı
12|ece|2025-03-10T14:00Z||Akşam mercimek çorbası var
END
send /short-links '{"short": "bit.ly/3kestrel", "long": "https://news.example/ferry"}'
send /deletions '{"ids": ["9"]}'
send /articles/ferry/labels '{"labels": [{"tweet": "6", "relevant": true}, {"tweet": "7", "relevant": false}]}'
send /trends/labelled '{"topic": "ferry", "label": "transit", "tweets": ["No ferry today"], "authors": ["ada"]}'
send /follows '{"follower": "cem", "followed": "ada"}'
send /articles '{"id": "mill", "url": "https://news.example/mill", "published_at": "2020-06-01", "title": "Fire guts Tansy Mill",
    "section": "Local", "byline": "News desk", "exclude": ["novel"]}'
send /tweets '[{"id": "13", "created_at": "2020-06-01T09:00Z", "text": "Smoke everywhere https://news.example/mill"},
    {"id": "14", "created_at": "2025-03-12T09:00Z", "platform": "mastodon", "author": "jo@social.example", "likes": 7,
     "text": "Five years on https://news.example/mill"}]'
await /articles/mill/popularity '"expired":1'
send /tweets '{"id": "mastodon:14", "text": "Five years on https://news.example/mill", "likes": 9}'
call /articles/mill/story --request PUT --data '{"story_id": 1}' >/dev/null
call /articles/ferry/featured/1 --request PUT
call /articles/ferry/hidden/2 --request PUT
send /alerts '{"name": "Taking off", "condition": "count", "threshold": 1000, "webhook": "'"$url"'/hook"}'
send /sources '{"kind": "mastodon", "url": "'"$url"'", "hashtags": ["ferry"]}'
call /sources/1 --request PATCH --data '{"enabled": false}' >/dev/null
matchers=(default)
for method in similarity naive_bayes svm adtree anomaly; do
    trained=$(call /articles/ferry/matchers --data "{\"method\": \"$method\", \"activate\": false}")
    matchers+=("$(grep --only-matching 'm[0-9][0-9]*' <<<"$trained")")
done
{
    echo label,text
    for day in Monday Tuesday Wednesday Thursday Friday; do
        printf '%s\n' "weather,Heavy rain on $day" "sport,A late goal on $day"
    done
} | call /classifiers/desk --upload-file - >/dev/null
await /classifiers/desk '"state":"ready"'
send /rebuild '{}'
await /status '"settled":true'

# A line for the request, with its body if it has one, and a line for the reply.
record() {
    local reply
    # The built-in classifiers are the program's, not the backup's, and may improve.
    reply=$(call "$1" ${2:+--data "$2"} | sed --regexp-extended 's/"(category|tone)":[^,]*,//g')
    printf '%s %s\n%s\n' "$1" "${2:-}" "$reply"
}
folder=tests/releases/$("$program" --version | cut --delimiter ' ' --fields 2)
mkdir -p "$folder"
{
    for path in /popularity /articles/{ferry,k%C3%B6pr%C3%BC}/tweets /articles/ferry/{labels,matchers,featured,hidden} \
        /articles/mill{,/tweets} /stories/1 /short-links /alerts /sources; do
        record "$path"
    done
    for matcher in "${matchers[@]}"; do
        record /score '{"article": "ferry", "matcher": "'"$matcher"'", "texts": ["Ferry aground in fog", "Soup"]}'
    done
    record /score '{"article": "köprü", "texts": ["Karadere köprüsü selde yıkıldı"]}'
    record /classifiers/desk/predict '{"texts": ["More rain"]}'
    record /tweets '{"id": "9", "text": "Still deleted"}'
} >"$folder/answers.txt"
"$program" backup "$folder/backup.gz"
