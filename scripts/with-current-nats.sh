#!/usr/bin/env bash
# Puts a NATS that is fit for a cluster in place and names it to the fault runs, then runs its arguments.
set -euo pipefail
root="$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)"
export OPSGATE_CLUSTER_NATS="$root/.tools/nats-current/usr/sbin/nats-server"
[ -x "$OPSGATE_CLUSTER_NATS" ] || "$root/scripts/unpack-deb.sh" nats-server "$root/.tools/nats-current" forky >&2 </dev/null
exec "$@"
