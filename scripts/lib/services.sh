# shellcheck shell=bash
# Provides the servers and tools that the tests use. Debian has few of them, so each comes
# from conda-forge, PyPI or npm, into a folder of its own. Source tools.sh first.

: "${tools_folder:?source scripts/lib/tools.sh first}"

# provide_service PROGRAM: puts it on the PATH, or fails.
provide_service() {
  hash "$1" 2>/dev/null && return
  local prefix=$tools_folder/${1#test-}
  (
    umask 022
    mkdir -p "$tools_folder/bin" || exit
    case $1 in
      minio) from_conda "$1" minio-server=2025.01.20.14.49.07 ;;
      valkey-server) from_conda "$1" valkey-server=9.1.0 ;;
      meilisearch) from_conda "$1" meilisearch=1.5.1 ;;
      mailpit) from_conda "$1" mailpit=1.30.1 ;;
      actionlint) from_conda "$1" actionlint=1.7.12 ;;
      weed) from_conda "$1" seaweedfs=4.18 ;;
      # Not `mysqld`, which on Debian is MariaDB.
      mysql-server) conda_create mysql-server=9.6.0 && launcher "$1" "$prefix/bin/mysqld" ;;
      # Named apart, since a copy on the PATH comes with its owner's settings and interpreter.
      test-opensearch) install_opensearch ;;
      test-moto) from_pypi "$1" moto_server 'moto[server]==5.2.7' ;;
      test-schemathesis) from_pypi "$1" schemathesis schemathesis==4.32.5 ;;
      test-firebase) install_firebase ;;
      # Prints the script that checks a page's accessibility.
      test-axe) from_npm axe-core@4.14.1 && launcher "$1" cat "$prefix/node_modules/axe-core/axe.min.js" ;;
      test-oidc-provider) install_oidc_provider ;;
      test-miniflare) install_miniflare ;;
      bench-django) from_pypi "$1" python Django==5.2.20 'psycopg[binary]==3.2.10' ;;
      *) false ;;
    esac
  ) >&2 && hash "$1"
}

# launcher PROGRAM WORD...: written last, so that a broken installation is tried again.
launcher() {
  local path=$tools_folder/bin/$1
  shift
  printf '#!/bin/bash\nexec%s "$@"\n' "$(printf ' %q' "$@")" >"$path" && chmod +x "$path"
}

# conda_create PACKAGE=VERSION
conda_create() {
  hash micromamba 2>/dev/null || return
  echo "Installing conda-forge's $1 into $prefix"
  rm -rf "$prefix"
  micromamba create --quiet --yes --prefix "$prefix" --override-channels -c conda-forge "$1"
}

# from_conda PROGRAM PACKAGE=VERSION
from_conda() {
  conda_create "$2" && launcher "$1" "$prefix/bin/$1"
}

install_opensearch() {
  local home=$prefix/libexec/opensearch java=OPENSEARCH_JAVA_HOME=$prefix/lib/jvm
  conda_create opensearch=3.5.0 || return
  # The server's user may be unable to write here, so it must find nothing to make or to log.
  mkdir -p "$home"/{plugins,extensions,logs} &&
    grep -v 'logs/gc.log' "$home/config/jvm.options" >"$home/config/jvm.new" &&
    mv "$home/config/jvm.new" "$home/config/jvm.options" &&
    env "$java" "$home/bin/opensearch-keystore" create &&
    chmod a+r "$home/config/opensearch.keystore" &&
    launcher test-opensearch env "$java" "$home/bin/opensearch"
}

# The system's Python and Node come first: one in root's home is out of reach for `nobody`.
system_program() {
  PATH=/usr/bin:$PATH type -P "$1"
}

# from_pypi PROGRAM SCRIPT REQUIREMENT...
from_pypi() {
  local python program=$1 script=$2
  shift 2
  python=$(system_program python3) || return
  echo "Installing $* into $prefix"
  "$python" -m venv --clear "$prefix" &&
    "$prefix/bin/pip" install --quiet --only-binary :all: "$@" &&
    launcher "$program" "$prefix/bin/$script"
}

# from_npm PACKAGE@VERSION...
from_npm() {
  hash npm 2>/dev/null || return
  echo "Installing $* into $prefix"
  npm install --prefix "$prefix" --loglevel=error --ignore-scripts --no-audit --no-fund "$@"
}

install_firebase() {
  local node
  node=$(system_program node) && from_npm firebase-tools@15.38.1 &&
    launcher test-firebase "$node" "$prefix/node_modules/firebase-tools/lib/bin/firebase.js"
}

# Puts a Node on the PATH that finds the provider. Version 9 needs a later Node than 20.
install_oidc_provider() {
  local node
  node=$(system_program node) && from_npm oidc-provider@8.8.1 &&
    launcher test-oidc-provider env "NODE_PATH=$prefix/node_modules" "$node"
}

# Puts a Node on the PATH that finds Miniflare, which needs a later one than Debian has.
install_miniflare() {
  conda_create nodejs=22.22.3 || return
  PATH=$prefix/bin:$PATH npm install --prefix "$prefix/app" --loglevel=error --ignore-scripts \
    --no-audit --no-fund miniflare@5.20261217.1 &&
    launcher test-miniflare env "NODE_PATH=$prefix/app/node_modules" "$prefix/bin/node"
}
