#!/usr/bin/env bash
# Puts Grafana's logcli in place and names it to the tests, then runs its arguments.
set -euo pipefail
prefix="$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)/.tools/logcli"

find_logcli() { PATH="$prefix/bin:$PATH" command -v logcli; }

if ! find_logcli >/dev/null; then
  command -v micromamba >/dev/null || { echo "Put logcli on PATH (or install micromamba), then run this again." >&2; exit 1; }
  echo "Fetching logcli into .tools/ ..." >&2
  micromamba create -y -q -p "$prefix" --override-channels -c conda-forge loki-logcli >&2 </dev/null
fi
OPSGATE_LOGCLI="$(find_logcli)"
export OPSGATE_LOGCLI
exec "$@"
