#!/usr/bin/env bash
# `npm test`: the unit and system tests, which need no server but NATS and Redis. Its arguments go to vitest.
scripts="$(dirname "${BASH_SOURCE[0]}")"
exec "$scripts/with-tools.sh" vitest run --root "$scripts/../.." --project unit --project system "$@"
