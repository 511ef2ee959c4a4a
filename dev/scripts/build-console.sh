#!/usr/bin/env bash
# Bundles the console's browser code into console/dist, from where ingest serves it.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../../console"
# esbuild leaves an unchanged file alone, and set-up goes by its date.
rm -f dist/main.js
exec ../node_modules/.bin/esbuild main.tsx index.html icon.svg --outdir=dist --bundle --minify --format=esm \
  --charset=utf8 --loader:.html=copy --loader:.svg=copy --metafile=dist/meta.json --log-level=warning
