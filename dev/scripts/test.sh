#!/usr/bin/env bash
cd "$(dirname "${BASH_SOURCE[0]}")"
exec ./with-databases.sh ./with-pgbouncer.sh ./with-prometheus.sh ./with-compose.sh ./with-proxy.sh ./with-tools.sh vitest run --root ../.. "$@"
