#!/usr/bin/env bash
# Puts the PgBouncer that the tests start in place, then runs its arguments.
set -euo pipefail
root="$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)"
prefix="$root/.tools/pgbouncer"

mkdir -p "$prefix"
if ! PATH="$prefix:$PATH" command -v pgbouncer >/dev/null; then
  command -v apt-get >/dev/null || { echo "Put pgbouncer on PATH, then run this again." >&2; exit 1; }
  unpacked="$(mktemp -d)"
  # Of the libraries that it needs, these are the ones that a machine may lack.
  for package in libc-ares2 libevent-2.1-7 pgbouncer; do
    "$root/dev/scripts/unpack-deb.sh" "$package" "$unpacked" bookworm >&2 </dev/null
  done
  cp -P "$unpacked"/usr/lib/*/lib*.so.* "$unpacked/usr/sbin/pgbouncer" "$prefix"
  rm -r "$unpacked"
fi
exec "$@"
