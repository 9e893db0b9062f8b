#!/usr/bin/env bash
# Has schemathesis make up requests from the OpenAPI document. Fails on a 5xx, or a reply that is off its schema.
# Usage: scripts/check_schema.sh PROGRAM [OPTION OF SCHEMATHESIS...]
set -euo pipefail
program=$(realpath "$1")
cd "$(dirname "$0")/.."
source scripts/scratch_server.sh

"$program" restore tests/releases/0.1.0/backup.gz
# In this role it fetches nothing and calls no webhook, whatever addresses are made up.
serve "$program" --role api

cd "$scratch"
# Made-up ids would end nearly all of these at a 404.
cat >schemathesis.toml <<'END'
[[operations]]
include-path-regex = "^/articles/[^/]+/"
parameters = { "path.id" = "ferry", "path.matcher" = "m1", "path.tweet" = "4" }

[[operations]]
include-path-regex = "/predict$"
parameters = { "path.name" = "desk" }
END
checks=not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance
# Deletions go last, so that the other routes have something to answer with.
for selection in --exclude-method --include-method; do
    schemathesis run "$url/openapi.json" "$selection" DELETE --checks "$checks" --warnings off \
        --suppress-health-check all --request-timeout 60 "${@:2}" || { grep ERROR log; exit 1; }
done
