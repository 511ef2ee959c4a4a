#!/usr/bin/env bash
# `npm run test:all`: fetches what the slow tests need, then runs every tier. Its arguments go to vitest.
source "$(dirname "${BASH_SOURCE[0]}")/test-tools.sh"
set_up databases pgbouncer prometheus alertmanager compose logcli tinyproxy oldest_nats oldest_redis
exec "$root/dev/scripts/with-tools.sh" vitest run --root "$root" "$@"
