#!/usr/bin/env bash
# Puts the PostgreSQL and MySQL servers that the tests start in place, then runs its arguments.
set -euo pipefail
prefix="$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)/.tools/databases"
# Under root PostgreSQL runs as another user, who may not be able to enter this checkout.
[ "$(id -u)" != 0 ] || prefix=/var/cache/opsgate-databases

has() { PATH="$prefix/bin:$PATH" command -v "$1" >/dev/null; }

if ! { has initdb && has postgres && has mysqld; }; then
  has micromamba || { echo "Put initdb, postgres and mysqld on PATH (or install micromamba), then run this again." >&2; exit 1; }
  echo "Fetching PostgreSQL and MySQL into $prefix ..." >&2
  micromamba create -y -q -p "$prefix" --override-channels -c conda-forge postgresql mysql-server >&2 </dev/null
fi
exec "$@"
