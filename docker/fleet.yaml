# Many worlds on Kubernetes with Agones. Put your own registry's name in "image", then:
# kubectl create secret generic drover \
#   --from-literal=DROVER_TOKEN_SECRET=$(openssl rand -hex 32) \
#   --from-literal=DROVER_ADMIN_TOKEN=$(openssl rand -hex 16)
# kubectl apply -f docker/fleet.yaml
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: drover
spec:
  replicas: 2
  template:
    spec:
      ports:
        # ENet and the page share one number, so that one link serves both.
        - {name: game, containerPort: 7777, portPolicy: Dynamic, protocol: TCPUDP}
      health: {initialDelaySeconds: 10, periodSeconds: 5, failureThreshold: 3}
      counters:
        players: {count: 0, capacity: 128}
        rooms: {count: 1, capacity: 17} # main is one of them
      # The server plays out its rounds on SIGTERM, so a node may be drained or scaled away.
      eviction: {safe: Always}
      template:
        spec:
          # On SIGTERM the round is played out, and the meadow's takes up to 300 s and 10 to show.
          terminationGracePeriodSeconds: 330
          containers:
            - name: drover
              image: drover
              args: [serve, --agones, --max-players, "128", --max-rooms, "17", --log, json]
              envFrom: [{secretRef: {name: drover}}]
              resources:
                requests: {cpu: 500m, memory: 64Mi}
                limits: {memory: 256Mi}
              securityContext:
                runAsNonRoot: true
                readOnlyRootFilesystem: true
                allowPrivilegeEscalation: false
---
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: drover
spec:
  fleetName: drover
  policy:
    type: Buffer
    buffer: {bufferSize: 2, minReplicas: 2, maxReplicas: 50}
