#!/usr/bin/env bash
# Puts Node 24, nats-server, redis-server and node_modules in place, then runs its arguments.
# Set-up reports on stderr only, so the command's own output can be piped.
set -euo pipefail
root="$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)"
tools="$root/.tools"
export PATH="$root/node_modules/.bin:$tools/node/bin:$tools/redis/bin:$tools/nats/usr/sbin:$PATH"

has() { command -v "$1" >/dev/null; }
missing() { echo "Install $1, then run this again."; exit 1; }

from_conda() {
  echo "Fetching $2 into .tools/ ..."
  micromamba create -y -q -p "$tools/$1" --override-channels -c conda-forge "$2"
  hash -r
}

node_is_recent() {
  local version
  has node && version="$(node --version)" && version="${version#v}" && [ "${version%%.*}" -ge 24 ]
}

set_up() {
  if ! node_is_recent; then
    if has micromamba; then from_conda node nodejs=24
    elif has brew; then brew install node@24 && mkdir -p "$tools" && ln -sfn "$(brew --prefix node@24)" "$tools/node" && hash -r
    else missing "Node 24 (or micromamba, or Homebrew)"; fi
  fi
  if ! has redis-server; then
    if has micromamba; then from_conda redis redis-server
    elif has brew; then brew install redis
    else missing redis-server; fi
  fi
  if ! has nats-server; then
    if has brew; then brew install nats-server
    elif has apt-get; then "$root/scripts/unpack-deb.sh" nats-server "$tools/nats"
    else missing nats-server; fi
  fi
  if [ ! -e "$root/node_modules/.package-lock.json" ] || [ "$root/package-lock.json" -nt "$root/node_modules/.package-lock.json" ]; then
    (cd "$root" && npm ci --ignore-scripts --include=dev && touch node_modules/.package-lock.json)
  fi
  local catalog="$root/libs/connectors/cloudflare/catalog"
  if ! [ "$catalog/routes.generated.json" -nt "$root/node_modules/.package-lock.json" ] || [ "$catalog/rules/allow-list.ts" -nt "$catalog/routes.generated.json" ]; then
    node "$root/scripts/generate-routes.ts"
  fi
  local bundle="$root/console/dist/main.js"
  if ! [ "$bundle" -nt "$root/node_modules/.package-lock.json" ] || [ -n "$(find "$root/console" -type f -not -path '*/dist/*' -newer "$bundle")" ]; then
    "$root/scripts/build-console.sh"
  fi
}

# Commands started together take turns, or each would reinstall under the others.
{ ! has flock || flock 9; set_up; } >&2 </dev/null 9<"${BASH_SOURCE[0]}"
exec "$@"
