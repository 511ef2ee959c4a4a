#!/usr/bin/env bash
# Builds all that the npm package holds. npm runs this before it packs, and when it installs from git.
source "$(dirname "${BASH_SOURCE[0]}")/set-up.sh"
set_up node packages assets
rm -rf "$root/dist/package"
node "$root/dev/scripts/build.ts" package
node "$root/dev/scripts/build-notices.ts"
