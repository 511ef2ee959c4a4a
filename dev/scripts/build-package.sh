#!/usr/bin/env bash
# Builds all that the npm package holds. npm runs this before it packs, and when it installs from git.
source "$(dirname "${BASH_SOURCE[0]}")/set-up.sh"

# To build a git URL, npm runs `npm install` in a temporary clone, with _PACOTE_NO_PREPARE_ set. That inner install
# inherits --global, so it links the command to the clone. npm would then delete the clone and report success.
if [ -n "${_PACOTE_NO_PREPARE_:-}" ] &&
  { [ "${npm_config_global:-}" = true ] || [ "${npm_config_location:-}" = global ]; }; then
  echo 'npm cannot install a git URL globally. Pack it first: npm install --global "./$(npm pack --silent <git URL>)"' >&2
  exit 1
fi

set_up node packages assets
rm -rf "$root/dist/package"
node "$root/dev/scripts/build.ts" package
node "$root/dev/scripts/build-notices.ts"
