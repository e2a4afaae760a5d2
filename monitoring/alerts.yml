# Prometheus rules for what "bpfgauge export" writes.
groups:
  - name: bpfgauge
    rules:
      # Without the id, so that a program is compared with the one that it replaced.
      - record: bpf_prog:run_seconds:mean10m
        expr: >
          sum without (id) (rate(bpf_prog_run_seconds_total{estimate=""}[10m]))
          / (sum without (id) (rate(bpf_prog_runs_total[10m])) > 1)

      # Below 50 ns, a doubling is within the error of measuring.
      - alert: BpfProgramCostDoubled
        expr: >
          bpf_prog:run_seconds:mean10m >= 2 * (bpf_prog:run_seconds:mean10m offset 1h)
          and bpf_prog:run_seconds:mean10m > 50e-9
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.name }} on {{ $labels.instance }} costs twice what it did an hour ago"
          description: "To find the line, run: bpfgauge prog hotspots 10 name {{ $labels.name }}"

      # An LRU map is meant to be full.
      - alert: BpfMapAlmostFull
        expr: bpf_map_entries{type!~"lru_.*"} / bpf_map_max_entries >= 0.9
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.name }} on {{ $labels.instance }} is {{ $value | humanizePercentage }} full"
          description: "Once it is full, new keys are refused. See: bpfgauge -H map dump id {{ $labels.id }}"

      # The kernel skips a tracing program while another one runs on that CPU.
      - alert: BpfProgramMissesRuns
        expr: rate(bpf_prog_missed_runs_total[10m]) > 1
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "The kernel skips {{ $value | humanize }} runs a second of {{ $labels.name }} on {{ $labels.instance }}"
          description: "The program does not see those events. See the MISSED column of: bpfgauge prog top"
