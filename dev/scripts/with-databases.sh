#!/usr/bin/env bash
# Puts the PostgreSQL, MySQL and MariaDB servers that the tests start in place, then runs its arguments.
set -euo pipefail
root="$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)"
prefix="$root/.tools/databases"
mariadb="$root/.tools/mariadb"
# Under root PostgreSQL runs as another user, who may not be able to enter this checkout.
[ "$(id -u)" != 0 ] || prefix=/var/cache/opsgate-databases

has() { PATH="$prefix/bin:$mariadb/usr/bin:$PATH" command -v "$1" >/dev/null; }

if ! { has initdb && has postgres && has mysqld; }; then
  has micromamba || { echo "Put initdb, postgres and mysqld on PATH (or install micromamba), then run this again." >&2; exit 1; }
  echo "Fetching PostgreSQL and MySQL into $prefix ..." >&2
  micromamba create -y -q -p "$prefix" --override-channels -c conda-forge postgresql mysql-server >&2 </dev/null
fi

if ! has mariadb-install-db; then
  has apt-get || { echo "Put mariadbd and mariadb-install-db on PATH, then run this again." >&2; exit 1; }
  # The last holds mariadb-install-db, so a fetch that was cut short starts again.
  for package in libaio1 liburing2 libnuma1 mariadb-{client-core,server-core,server}; do
    "$root/dev/scripts/unpack-deb.sh" "$package" "$mariadb" >&2 </dev/null
  done
fi
exec "$@"
