# shellcheck shell=bash
# Provides the programs that the scripts need. One that is missing is unpacked from Debian's
# packages into a cache folder. That needs no root, registers no service and starts nothing.

# Must agree with `unpacked_folder` in crates/oblivio-testkit/src/servers/programs.rs.
if ((EUID == 0)); then
  # Root's servers run as `nobody`, who cannot enter root's home.
  tools_folder=/var/cache/oblivio-tools
else
  tools_folder=${XDG_CACHE_HOME:-$HOME/.cache}/oblivio-tools
fi

while IFS= read -r folder; do
  PATH+=:$folder
done < <(compgen -G '/usr/lib/postgresql/*/bin' | sort -rV)
PATH+=:/usr/sbin:$tools_folder/bin

# provide PACKAGE PROGRAM...: puts the programs on the PATH, or fails.
provide() {
  local package=$1
  shift
  hash "$@" 2>/dev/null && return
  hash apt-get dpkg 2>/dev/null || return
  echo "Unpacking Debian's $package into $tools_folder" >&2
  (umask 022 && unpack "$package" && wrap "$@") >&2 && hash "$@"
}

# skip WHAT: says that something was left out. With CI=true that is a failure.
skip() {
  if [[ ${CI:-} == true ]]; then
    echo "error: CI=true forbids skipping $1" >&2
    exit 1
  fi
  echo "skipped: $1" >&2
}

# unpack PACKAGE...: unpacks them, with those of their dependencies that the system lacks.
unpack() (
  downloads=$(mktemp -d) || exit
  trap 'rm -rf "$downloads"' EXIT
  # As root, apt downloads as another user.
  chmod 755 "$downloads"
  mkdir -p "$downloads/lists/partial" "$downloads/archives/partial" "$tools_folder/root" || exit

  # Lists of its own, since a fresh machine has none and only root may update the system's.
  apt=(apt-get -qq -o "Dir::State::Lists=$downloads/lists" -o "Dir::Cache=$downloads"
    -o Debug::NoLocking=1)
  # One broken source fails the update, though the others may hold all that is needed.
  "${apt[@]}" update || true
  "${apt[@]}" install --yes --download-only --reinstall --no-install-recommends "$@" || exit
  for archive in "$downloads"/archives/*.deb; do
    dpkg --extract "$archive" "$tools_folder/root" || exit
  done
)

# wrap PROGRAM...: writes a launcher for each, which finds the unpacked libraries.
wrap() {
  local root=$tools_folder/root libraries program path
  libraries=$(printf '%s:' "$root"/usr/lib/*-linux-*{,/pulseaudio} "$root"/lib/*-linux-*)
  mkdir -p "$tools_folder/bin" || return
  for program; do
    for path in "$root"/usr/{lib/postgresql/*/bin,lib/chromium,bin,sbin}/"$program"; do
      [[ -x $path ]] || continue
      printf '#!/bin/bash\nLD_LIBRARY_PATH=%q exec %q "$@"\n' "${libraries%:}" "$path" \
        >"$tools_folder/bin/$program" && chmod +x "$tools_folder/bin/$program"
      break
    done
  done
}

# The `postgresql` package holds no files: it depends on the release's version of the server.
# Where that is installed already, its programs are on the PATH and nothing is unpacked.
provide_postgres() {
  provide postgresql initdb postgres psql pg_basebackup pg_receivewal && provide openssl openssl
}

provide_mariadb() {
  provide mariadb-server mariadbd mariadb-install-db
}

# Exports OBLIVIO_TEST_FONTS: a folder with one font each for CJK, Hindi, Thai and emoji.
provide_fonts() {
  [[ -z ${OBLIVIO_TEST_FONTS:-} ]] || return 0
  local folder=$tools_folder/fonts unpacked=$tools_folder/root/usr/share/fonts
  if [[ ! -f $folder/Loma.otf ]]; then
    hash apt-get dpkg 2>/dev/null || return
    echo "Unpacking Debian's fonts for CJK, Hindi, Thai and emoji into $folder" >&2
    (umask 022 && mkdir -p "$folder" &&
      unpack fonts-wqy-microhei fonts-noto-color-emoji fonts-lohit-deva fonts-tlwg-loma-otf &&
      cp "$unpacked"/truetype/{wqy/wqy-microhei.ttc,noto/NotoColorEmoji.ttf} \
        "$unpacked"/{truetype/lohit-devanagari/Lohit-Devanagari.ttf,opentype/tlwg/Loma.otf} "$folder") >&2 || return
  fi
  export OBLIVIO_TEST_FONTS=$folder
}
