# Installs and builds what a checkout needs. Scripts source this file and call `set_up <steps>`, which runs the function
# need_<step> for each. A step returns at once when its work is already done.
set -euo pipefail
root="$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)"
tools="$root/.tools"
installed="$root/node_modules/.package-lock.json"
export PATH="$root/node_modules/.bin:$tools/node/bin:$tools/redis/bin:$tools/nats-server/usr/sbin:$PATH"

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

need_node() {
  if [ -x "$tools/node/bin/node" ] || node_is_recent; then return
  elif has micromamba; then from_conda node nodejs=24
  elif has brew; then brew install node@24 && mkdir -p "$tools" && ln -sfn "$(brew --prefix node@24)" "$tools/node" && hash -r
  else missing "Node 24 (or micromamba, or Homebrew)"; fi
}

# Debian's build needs libraries that a machine may lack, so each program gets a wrapper that finds the unpacked ones.
redis_from_apt() {
  local program unpacked="$tools/redis/debian"
  "$root/dev/scripts/unpack-deb.sh" "redis-server redis-tools libatomic1 libjemalloc2 liblzf1" "$unpacked"
  mkdir -p "$tools/redis/bin"
  for program in redis-cli redis-check-aof redis-server; do
    cat >"$tools/redis/bin/$program" <<'WRAPPER'
#!/bin/sh
self="$(command -p readlink -f "$0")"
usr="${self%/bin/*}/debian/usr"
LD_LIBRARY_PATH="$(echo "$usr"/lib/*-linux-*)" exec "$usr/bin/${self##*/}" "$@"
WRAPPER
    chmod +x "$tools/redis/bin/$program"
  done
  hash -r
  [[ "$(redis-server --version)" =~ v=([7-9]|[1-9][0-9])\. ]] || { rm -r "$tools/redis"; missing "redis-server 7.0 or newer"; }
}

# From 2.10 on, NATS can sync each message to disk.
nats_is_recent() { has nats-server && ! [[ "$(nats-server --version)" =~ v(1|2\.[0-9])\. ]]; }

need_servers() {
  if ! has redis-server; then
    if has micromamba; then from_conda redis redis-server
    elif has brew; then brew install redis
    elif has apt-get; then redis_from_apt
    else missing redis-server; fi
  fi
  if [ -x "$tools/nats-server/usr/sbin/nats-server" ] || nats_is_recent; then return
  elif has brew; then brew install nats-server
  # Debian's stable releases have an older one. It needs only libc, so that of the next release runs on them.
  elif grep -qsx ID=debian /etc/os-release; then "$root/dev/scripts/unpack-deb.sh" nats-server "$tools/nats-server" forky
  elif has apt-get; then "$root/dev/scripts/unpack-deb.sh" nats-server "$tools/nats-server"
  else missing "nats-server 2.10 or newer"; fi
  hash -r
}

need_packages() {
  if [ ! -e "$installed" ] || [ "$root/package-lock.json" -nt "$installed" ]; then
    # When npm runs this script, its own options are inherited. The flags undo those that would do harm.
    (cd "$root" && npm ci --ignore-scripts --include=dev --no-global --no-dry-run --prefix . && touch "$installed")
  fi
}

# Whether a file is missing, or older than the packages or than any of the sources after it.
is_stale() {
  ! [ "$1" -nt "$installed" ] || [ -n "$(find "${@:2}" -name dist -prune -o -newer "$1" ! -name '*.test.ts' -print -quit)" ]
}

need_assets() {
  local catalog="$root/libs/sources/cloudflare/catalog"
  if is_stale "$catalog/routes.generated.json" "$catalog/rules"; then node "$root/dev/scripts/generate-routes.ts"; fi
  if is_stale "$root/console/dist/main.js" "$root/console"; then "$root/dev/scripts/build-console.sh"; fi
}

# Chunks of earlier builds are kept, since a system that is running may still load them.
need_bundle() {
  local bundle="$root/dist/checkout"
  if is_stale "$bundle/built" "$root"/{cli,demo,evals,libs,services,dev/scripts,package.json}; then
    # The marker is dated before the build, so that an edit made during the build causes another.
    mkdir -p "$bundle" && touch "$bundle/building"
    node "$root/dev/scripts/build.ts" checkout
    mv "$bundle/building" "$bundle/built"
  fi
}

# Reports on stderr only, so the command's own output can be piped.
# Commands started together take turns, or each would reinstall under the others.
set_up() {
  local step
  { ! has flock || flock 9; for step; do "need_$step"; done; } >&2 </dev/null 9<"$root/dev/scripts/set-up.sh"
}
