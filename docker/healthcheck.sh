#!/bin/bash
# Asks the admin port for /healthz with bash alone, so that the image needs no HTTP client.
set -eu

# Kubernetes may set these to "udp://...", which the server ignores too.
port=7777
[[ ${DROVER_PORT:-} =~ ^[0-9]+$ ]] && port=$DROVER_PORT
port=$((port + 1))
[[ ${DROVER_ADMIN_PORT:-} =~ ^[0-9]+$ ]] && port=$DROVER_ADMIN_PORT

exec 3<>"/dev/tcp/127.0.0.1/$port"
printf 'GET /healthz HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n' >&3
read -r -t 2 _ status _ <&3
[[ $status == 200 ]]
