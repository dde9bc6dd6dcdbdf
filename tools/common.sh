# Set-up that every tool shares. The tools install into .build/, never over a user's own copy.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
library="$root/.build/library"
mkdir -p "$library"
export R_LIBS="$library${R_LIBS:+:$R_LIBS}"
export MAKEFLAGS="${MAKEFLAGS:--j2}"
if [ -z "${REGSETS_DATA:-}" ] && [ -d "$root/../shared" ]; then
  REGSETS_DATA=$(cd "$root/../shared" && pwd)
  export REGSETS_DATA
fi

is_debian_root() {
  [ "$(id -u)" = 0 ] && [ -f /etc/debian_version ]
}

# Usage: need_program PROGRAM DEBIAN_PACKAGE
need_program() {
  command -v "$1" >/dev/null && return
  if ! is_debian_root; then
    echo "Please install $1 (on Debian, the package $2) and run this again." >&2
    exit 1
  fi
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$2"
}

# Usage: need_packages DESCRIPTION_FIELD...
need_packages() {
  need_program Rscript r-base-dev
  need_program make r-base-dev
  Rscript "$root/tools/dependencies.R" "$root/DESCRIPTION" "$@"
}

install_regsets() {
  echo "Building regsets"
  R CMD INSTALL --library="$library" "$root" >"$root/.build/install.log" 2>&1 || {
    cat "$root/.build/install.log" >&2
    exit 1
  }
}
