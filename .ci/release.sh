#!/usr/bin/env bash
# Installs the program from its packaged crates, outside the checkout, and does the main job with it.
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

cargo package --workspace --locked --no-verify --allow-dirty
for crate in "$scratch"/target/package/*.crate; do
    size=$(stat --format=%s "$crate")
    echo "${crate##*/} has $size bytes, and crates.io takes $crates_io_limit"
    ((size <= crates_io_limit))
done

cd "$scratch"
mkdir source core .cargo
# With the old dates of a crate's files, cargo could take the checkout's build for theirs.
tar --extract --touch --file target/package/newsecho-[0-9]*.crate --directory source --strip-components 1
tar --extract --touch --file target/package/newsecho-core-*.crate --directory core --strip-components 1
# The packaged core stands in for the published one.
echo 'patch.crates-io.newsecho-core.path = "core"' >.cargo/config.toml
cargo metadata --format-version 1 --manifest-path source/Cargo.toml >/dev/null
CARGO_INCREMENTAL=0 cargo install --locked --debug --path source --root installed
openapi-python-client generate --fail-on-warning --meta none --path source/openapi/openapi.json --output-path newsecho_client
# Whatever the program did not take in is now missing.
rm -rf source core target

PYTHONPATH=$scratch PATH=$scratch/installed/bin:$PATH python3 "$checkout/scripts/check_release.py"
