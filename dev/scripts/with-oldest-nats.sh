#!/usr/bin/env bash
# Puts NATS 2.9, whose data a current server must open, in place and names it to the tests, then runs its arguments.
set -euo pipefail
root="$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)"
export OPSGATE_OLDEST_NATS="$root/.tools/nats/usr/sbin/nats-server"
[ -x "$OPSGATE_OLDEST_NATS" ] || "$root/dev/scripts/unpack-deb.sh" nats-server "$root/.tools/nats" bookworm >&2 </dev/null
exec "$@"
