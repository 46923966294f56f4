# What tools/run, tools/test and .ci/run share. Source it from bash.
# shellcheck shell=bash disable=SC2034
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build_packages=(g++ cmake ninja-build nlohmann-json3-dev libspdlog-dev libutfcpp-dev libcli11-dev libdtl-dev
  libcpp-httplib-dev pkg-config)
test_packages=(libgtest-dev libgmock-dev libvalijson-dev libsdl2-dev libbox2d-dev love luajit liblua5.4-dev dpkg-dev
  file git graphviz)

# These often come from elsewhere than Debian, whose own would then clash with them.
editor_packages=()
command -v node >/dev/null || editor_packages+=(nodejs)
command -v npm >/dev/null || editor_packages+=(npm)
command -v chromium >/dev/null || test_packages+=(chromium)

# Installs those of the Debian packages that are missing. Where there is no apt, CMake fetches the libraries.
install_missing() {
  command -v apt-get >/dev/null || return 0
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${missing[*]}"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends "${missing[@]}"
}

# configure FOLDER [CMAKE OPTION...]
configure() {
  cmake -S "$root" -B "$1" -G Ninja -DCMAKE_BUILD_TYPE=Release --log-level=WARNING "${@:2}"
}
