#!/usr/bin/env bash
# Puts Redis 7.0, the oldest that opsgate supports, in place and names its folder to the tests, then runs its arguments.
set -euo pipefail
prefix="$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)/.tools/redis-7.0"

if [ ! -x "$prefix/bin/redis-server" ]; then
  command -v micromamba >/dev/null || { echo "Install micromamba, then run this again." >&2; exit 1; }
  echo "Fetching Redis 7.0 into .tools/ ..." >&2
  micromamba create -y -q -p "$prefix" --override-channels -c conda-forge 'redis-server=7.0' >&2 </dev/null
fi
export OPSGATE_OLDEST_REDIS="$prefix/bin"
exec "$@"
