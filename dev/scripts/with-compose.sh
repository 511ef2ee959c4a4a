#!/usr/bin/env bash
# Puts docker-compose in place, then runs its arguments. The tests use only `config`, which needs no Docker engine.
set -euo pipefail
prefix="$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)/.tools/compose"

has() { PATH="$prefix/bin:$PATH" command -v "$1" >/dev/null; }

if ! has docker-compose; then
  has micromamba || { echo "Put docker-compose on PATH (or install micromamba), then run this again." >&2; exit 1; }
  echo "Fetching docker-compose into .tools/ ..." >&2
  micromamba create -y -q -p "$prefix" --override-channels -c conda-forge docker-compose >&2 </dev/null
fi
exec "$@"
