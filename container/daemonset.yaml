# Runs "bpfgauge export" on every node, for node_exporter's textfile collector. Set the image, and
# the directory that node_exporter reads. docs/containers.md explains each privilege.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: bpfgauge-export
  labels:
    app.kubernetes.io/name: bpfgauge
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: bpfgauge
  template:
    metadata:
      labels:
        app.kubernetes.io/name: bpfgauge
    spec:
      automountServiceAccountToken: false
      nodeSelector:
        kubernetes.io/os: linux
      tolerations:
        - operator: Exists
      containers:
        - name: export
          image: bpfgauge:0.1.0
          args: [export, interval, "15", duty, "10", file, /textfile/bpfgauge.prom]
          resources:
            requests: {cpu: 10m, memory: 32Mi}
            limits: {memory: 128Mi}
          securityContext:
            runAsUser: 0
            readOnlyRootFilesystem: true
            seccompProfile: {type: RuntimeDefault}
            capabilities:
              drop: [ALL]
              # Before Linux 5.11, add SYS_RESOURCE.
              add: [SYS_ADMIN]
          volumeMounts:
            - {name: textfile, mountPath: /textfile}
      volumes:
        - name: textfile
          hostPath: {path: /var/lib/node_exporter/textfile_collector, type: DirectoryOrCreate}
