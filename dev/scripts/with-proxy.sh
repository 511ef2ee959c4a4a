#!/usr/bin/env bash
# Puts tinyproxy in place for the tests, with a library that gives it a hosts file of its own, then runs its arguments.
# Where there is no apt-get, those tests are skipped.
set -euo pipefail
root="$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)"

if command -v apt-get >/dev/null; then
  export OPSGATE_TINYPROXY="$root/.tools/tinyproxy"
  if [ ! -x "$OPSGATE_TINYPROXY/usr/bin/tinyproxy" ]; then
    for package in libnss-wrapper tinyproxy-bin; do
      "$root/dev/scripts/unpack-deb.sh" "$package" "$OPSGATE_TINYPROXY" >&2 </dev/null
    done
  fi
fi
exec "$@"
