#!/usr/bin/env bash
# Puts the Prometheus server that the tests start in place, then runs its arguments.
set -euo pipefail
root="$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)"

has() { PATH="$root/.tools/prometheus/usr/bin:$PATH" command -v "$1" >/dev/null; }

if ! { has prometheus && has promtool; }; then
  has apt-get || { echo "Put prometheus and promtool on PATH, then run this again." >&2; exit 1; }
  "$root/dev/scripts/unpack-deb.sh" prometheus "$root/.tools/prometheus" >&2 </dev/null
fi
exec "$@"
