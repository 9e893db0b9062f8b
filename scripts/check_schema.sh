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
checks=not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance
# Deletions go last, so that the other routes have something to answer with.
for selection in --exclude-method --include-method; do
    schemathesis run "$url/openapi.json" "$selection" DELETE --checks "$checks" --warnings off \
        --suppress-health-check all --request-timeout 60 "${@:2}" || { grep ERROR log; exit 1; }
done
