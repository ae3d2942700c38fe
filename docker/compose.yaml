# A server, bots that load it, and Prometheus: docker compose -f docker/compose.yaml up
# Play at http://localhost:7777, and see the metrics at http://localhost:9090.
name: drover

services:
  server:
    image: drover
    build: {context: .., dockerfile: docker/Dockerfile}
    command: [serve, meadow]
    environment:
      DROVER_STATE: /var/lib/drover
      # The bots all come from one address, and leave 32 seats for people.
      DROVER_MAX_PLAYERS: "64"
      DROVER_MAX_PER_ADDRESS: "48"
    ports:
      - 7777:7777/udp
      - 7777:7777/tcp
      - 127.0.0.1:7778:7778
    volumes: [state:/var/lib/drover]
    restart: unless-stopped

  bots:
    image: drover
    pull_policy: never
    entrypoint: [drover-bots]
    command: ["server:7777", --bots, "32", --ramp, 10s, --behaviour, wander]
    healthcheck: {disable: true}
    depends_on:
      server: {condition: service_healthy}

  prometheus:
    image: prom/prometheus:v2.53.0
    volumes: [./prometheus.yaml:/etc/prometheus/prometheus.yml:ro]
    ports: [127.0.0.1:9090:9090]

volumes:
  state:
