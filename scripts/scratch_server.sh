# shellcheck shell=bash
# To be sourced: a server in a temporary folder, which both go when the script ends.

scratch=$(mktemp --directory)
# As root, Postgres runs as another user, who must pass through.
chmod 711 "$scratch"
trap 'jobs -p | xargs --no-run-if-empty kill; wait; rm -rf "$scratch"' EXIT
unset DATABASE_URL "${!NEWSECHO_@}"
export NEWSECHO_DATA_DIR=$scratch/data NEWSECHO_ENCODER=none NEWSECHO_LISTEN=127.0.0.1:0 no_proxy=127.0.0.1

# serve PROGRAM [OPTION...] returns once it answers at $url.
serve() {
    touch "$scratch/log"
    "$1" serve "${@:2}" 2>"$scratch/log" &
    until url=$(grep --only-matching 'http://127[0-9.:]*' "$scratch/log"); do
        kill -0 $! || { cat "$scratch/log" >&2 && return 1; }
        sleep 0.1
    done
    export url
}
