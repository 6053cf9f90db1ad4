#!/bin/sh
# Runs the browser tests in the file $2 against the program in $1. Without Node.js or Chromium they are skipped, except in CI.
for tool in node chromium; do
  if ! command -v "$tool" >/dev/null; then
    echo "the viewer's tests need $tool on the PATH"
    if [ "$CI" = true ]; then exit 1; fi
    exit 77
  fi
done
WARPSIM=$1 exec node "$2"
