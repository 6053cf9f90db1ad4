#!/bin/sh
# Tests the playground in the build folder $1. They are skipped where it has not been built.
if [ ! -e "$1/playground.html" ]; then
  echo "the playground's tests need \`./bootstrap playground\` first"
  exit 77
fi
here=$(dirname "$0")
export BUILD="$1"
node "$here/engine_test.mjs" && node "$here/page_test.mjs"
