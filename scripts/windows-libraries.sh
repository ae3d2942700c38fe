#!/usr/bin/env bash
# windows-libraries.sh FOLDER JOBS: builds ENet, protobuf-c and libsodium for Windows, as static
# libraries under FOLDER/prefix. The source of each is in FOLDER/NAME/source.
set -euo pipefail

folder=$1 jobs=$2
host=x86_64-w64-mingw32

# build NAME [CONFIGURE OPTIONS]
build() (
    [[ ! -e $folder/prefix/lib/pkgconfig/lib${1#lib}.pc ]] || exit 0
    cd "$folder/$1/source"
    {
        autoreconf --install &&
            ./configure --host=$host --prefix="$folder/prefix" --disable-shared \
                --disable-dependency-tracking "${@:2}" CFLAGS=-O2 &&
            make -j "$jobs" install
    } &>../log || { cat ../log >&2 && exit 1; }
)

build enet
build protobuf-c --disable-protoc
# Its stack protector would need a DLL of mingw's beside ours.
build libsodium --disable-ssp
