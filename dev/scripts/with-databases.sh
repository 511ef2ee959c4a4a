#!/usr/bin/env bash
# Puts the PostgreSQL, MySQL and MariaDB servers that the tests start in place, then runs its arguments.
source "$(dirname "${BASH_SOURCE[0]}")/test-tools.sh"
set_up databases
exec "$@"
