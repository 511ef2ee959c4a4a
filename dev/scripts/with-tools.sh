#!/usr/bin/env bash
# Puts Node 24, nats-server, redis-server and node_modules in place, then runs its arguments.
source "$(dirname "${BASH_SOURCE[0]}")/set-up.sh"
set_up node servers packages assets
exec "$@"
