# shellcheck shell=bash
# Builds the npm package, and provides what its tests need. Source tools.sh and services.sh first.

: "${tools_folder:?source scripts/lib/tools.sh first}"

# install_locked FOLDER: installs what its lock file says, unless that is done.
install_locked() {
  hash node npm 2>/dev/null || return
  [[ $1/node_modules/.package-lock.json -nt $1/package-lock.json ]] && return
  echo "Installing the packages of $1" >&2
  npm ci --prefix "$1" --loglevel=error --ignore-scripts --no-audit --no-fund >&2
}

# Compiles packages/node, if it has changed. This needs none of the drivers.
build_node_package() {
  local folder=packages/node
  install_locked "$folder" || return
  [[ -f $folder/dist/index.js && -z $(find "$folder"/{src,tsconfig.json} -newer "$folder/dist/index.js") ]] && return
  npm --prefix "$folder" run --silent build >&2
}

# Installs the drivers too, and puts `test-node-caller` on the PATH.
provide_node() {
  local tests=$PWD/packages/node/test node schema
  build_node_package && install_locked "$tests" || return
  if [[ ! -f $tests/node_modules/better-sqlite3/build/Release/better_sqlite3.node ]]; then
    echo "Compiling better-sqlite3" >&2
    npm_config_build_from_source=true npm rebuild --prefix "$tests" --loglevel=error better-sqlite3 >&2 || return
  fi
  for schema in "$tests"/prisma/*.prisma; do
    [[ $tests/prisma/generated/$(basename "$schema" .prisma)/index.js -nt $tests/package-lock.json ]] && continue
    # The schema engine is only for migrations. Naming one keeps Prisma from downloading it.
    (cd "$tests" && CHECKPOINT_DISABLE=1 PRISMA_SCHEMA_ENGINE_BINARY=$(type -P false) \
      node_modules/.bin/prisma generate --no-hints --schema "$schema") >&2 || return
  done
  node=$(system_program node) && mkdir -p "$tools_folder/bin" && launcher test-node-caller "$node" "$tests/caller.js"
}

# Installs the Express recipe's packages and linters beside it, where Node looks for them.
provide_express() {
  build_node_package && install_locked examples/express
}
