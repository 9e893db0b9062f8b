#!/usr/bin/env bash
# Installs the program from its packaged crate, outside the checkout, and does the main job with it.
# It needs Postgres's programs and the packages of .ci/requirements.txt.
set -euo pipefail
cd "$(dirname "$0")/.."

crates_io_limit=$((10 * 1024 * 1024))
checkout=$PWD
scratch=$(mktemp --directory)
trap 'rm -rf "$scratch"' EXIT
# As root, Postgres runs as another user, who must pass through.
chmod 711 "$scratch"
# Compiled dependencies are shared with the checkout's build. The program itself is compiled anew.
export CARGO_BUILD_BUILD_DIR=${CARGO_BUILD_BUILD_DIR:-$checkout/target} CARGO_TARGET_DIR=$scratch/target

cargo package --locked --no-verify --allow-dirty
crate=$(echo "$scratch"/target/package/newsecho-*.crate)
size=$(stat --format=%s "$crate")
echo "the crate has $size bytes, and crates.io takes $crates_io_limit"
((size <= crates_io_limit))

cd "$scratch"
mkdir source
# With the old dates of a crate's files, cargo could take the checkout's build for theirs.
tar --extract --touch --file "$crate" --directory source --strip-components 1
CARGO_INCREMENTAL=0 cargo install --locked --debug --path source --root installed
openapi-python-client generate --fail-on-warning --meta none --path source/openapi/openapi.json --output-path newsecho_client
# Whatever the program did not take in is now missing.
rm -rf source target

PYTHONPATH=$scratch PATH=$scratch/installed/bin:$PATH python3 "$checkout/scripts/check_release.py"
