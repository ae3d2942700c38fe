# shellcheck shell=bash disable=SC2034
# The Debian and Ubuntu packages that each command of ./dev needs, and how they get installed.

LIBRARY_PACKAGES=(gcc libc6-dev cmake ninja-build pkg-config libenet-dev libprotobuf-c-dev
    protobuf-c-compiler libsodium-dev)
SERVER_PACKAGES=(
    "${LIBRARY_PACKAGES[@]}" libuv1-dev libyaml-dev libjansson-dev
    libexpat1-dev zlib1g-dev libzstd-dev liblua5.4-dev libjwt-dev libwebsockets-dev
    libwebsockets-evlib-uv libqrencode-dev libutf8proc-dev libsqlite3-dev libvorbis-dev
)
BUILD_PACKAGES=("${SERVER_PACKAGES[@]}" libsdl2-dev libsdl2-ttf-dev libsdl2-image-dev
    libsdl2-mixer-dev fonts-dejavu-core)
WHEEL_PACKAGES=(python3 python3-build python3-setuptools python3-wheel patchelf)
TEST_PACKAGES=(libcmocka-dev python3 python3-enet python3-protobuf protobuf-compiler
    python3-websocket python3-dissononce python3-jwt python3-jsonschema python3-yaml zbar-tools
    "${WHEEL_PACKAGES[@]}" python3-numpy python3-pil)
FUZZ_PACKAGES=(clang libclang-rt-dev)
HEAVY_PACKAGES=("${FUZZ_PACKAGES[@]}" git gcc-aarch64-linux-gnu libc6-dev-arm64-cross
    qemu-user xvfb xdotool ffmpeg tiled love python3-venv)
# Ubuntu has this only as a snap, so a Chromium or Chrome that is there is used as it is.
BROWSER_PACKAGES=(chromium)
LINT_PACKAGES=(clang-format clang-tidy shellcheck flake8 mypy)
COVERAGE_PACKAGES=(gcovr)
PACKAGING_PACKAGES=(help2man file dpkg-dev "${WHEEL_PACKAGES[@]}")
WINDOWS_PACKAGES=(gcc-mingw-w64-x86-64-win32 wine wine64 autoconf automake libtool make)
IMAGE_PACKAGES=(buildah mmdebstrap python3)
BENCH_PACKAGES=(g++ librecast-dev)
PLOT_PACKAGES=(python3-matplotlib)

as_root() {
    if ((EUID == 0)); then
        "$@"
    elif command -v sudo >/dev/null; then
        sudo "$@"
    else
        say "there is no sudo here. As root, run: $*"
        return 1
    fi
}

# One broken source in a user's list should not stop an install that the others can serve.
update_package_lists() {
    as_root apt-get update -qq >&2 || say "apt-get update failed; trying the old lists"
}

install_missing() {
    if ! command -v dpkg-query >/dev/null; then
        say "this is not Debian or Ubuntu, so install your system's equivalents of: $*"
        return
    fi

    local installed package missing=()
    # shellcheck disable=SC2016
    installed=$(dpkg-query --show --showformat '${Package} ${db:Status-Status}\n')
    for package; do
        grep -qxF "$package installed" <<<"$installed" || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0

    say "installing ${missing[*]}"
    update_package_lists
    # A machine that has just started may be installing its own updates.
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends \
        -o DPkg::Lock::Timeout=300 -o Dpkg::Use-Pty=0 "${missing[@]}" >&2
}

# Debian's packages would clash with a Node that came from elsewhere, so any that is there will do.
# Only the browser client needs one, and the build says so if it goes without.
install_node() {
    command -v node >/dev/null || (install_missing nodejs npm) || true
    command -v npm >/dev/null || [[ $(command -v node) != /usr/bin/node ]] ||
        (install_missing npm) || true
}

# find_newer_node FOLDER: Colyseus's server needs Node 22. If the system's is older and micromamba is
# at hand, this puts conda-forge's in the folder, and names it in DROVER_NODE.
find_newer_node() {
    [[ -z ${DROVER_NODE:-} ]] || return 0
    ! node -e 'process.exit(parseInt(process.versions.node) < 22 ? 1 : 0)' 2>/dev/null || return 0
    if [[ ! -x $1/bin/node ]] && command -v micromamba >/dev/null; then
        micromamba create --quiet --yes --prefix "$1" --channel conda-forge nodejs=22 >&2 || true
    fi
    [[ ! -x $1/bin/node ]] || export DROVER_NODE=$1/bin/node
}

# install_npm_packages FOLDER: those of its lock file, unless they are there already.
install_npm_packages() {
    # npm writes the second file at the end of an install.
    [[ $1/package-lock.json -nt $1/node_modules/.package-lock.json ]] || return 0
    say "installing the npm packages of ${1#"$ROOT"/}"
    (cd "$1" && npm ci --no-audit --no-fund --loglevel=error >&2)
}

# unpack_debian_source NAME FOLDER: Debian 13's source of a package, from this machine's Debian
# mirror, as FOLDER/source. Its lists are kept apart, so that the machine's own stay as they are.
unpack_debian_source() (
    [[ ! -e $2/source/configure.ac ]] || exit 0
    # shellcheck disable=SC2016
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -n 1)
    keys=/usr/share/keyrings/debian-archive-keyring.gpg
    apt=(apt-get -qq -o "Dir::Etc::SourceList=$2/sources.list" -o Dir::Etc::SourceParts=-
        -o "Dir::State::Lists=$2/lists" -o "Dir::Cache=$2/lists")
    [[ -n $mirror ]] && mkdir -p "$2/lists/partial" "$2/source" && cd "$2" &&
        echo "deb-src [signed-by=$keys] $mirror trixie main" >sources.list &&
        "${apt[@]}" update && "${apt[@]}" source --download-only "$1" &&
        tar -xf "$1"_*.orig.tar.?z -C source --strip-components 1 && rm -r lists
)

# promtool comes in the package "prometheus", which would start a service if it were installed.
unpack_promtool() {
    local folder=$1
    command -v promtool >/dev/null && return
    if [[ ! -x $folder/usr/bin/promtool ]]; then
        say "unpacking promtool"
        mkdir -p "$folder"
        (cd "$folder" && apt-get download -qq prometheus 2>/dev/null) ||
            { update_package_lists && (cd "$folder" && apt-get download -qq prometheus); }
        dpkg-deb --fsys-tarfile "$folder"/prometheus_*.deb | tar -xC "$folder" ./usr/bin/promtool
        rm "$folder"/prometheus_*.deb
    fi
    PATH=$PATH:$folder/usr/bin
}
