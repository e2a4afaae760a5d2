# For "promtool test rules".
rule_files: [alerts.yml]
evaluation_interval: 1m
tests:
  - name: a reload that takes a run from 100 to 250 ns alerts, and more traffic does not
    interval: 1m
    input_series:
      - series: bpf_prog_runs_total{instance="a",id="1",name="fw",type="xdp"}
        values: 0+1000000x90 stale
      - series: bpf_prog_run_seconds_total{instance="a",id="1",name="fw",type="xdp"}
        values: 0+0.1x90 stale
      - series: bpf_prog_runs_total{instance="a",id="2",name="fw",type="xdp"}
        values: _x90 0+1000000x40
      - series: bpf_prog_run_seconds_total{instance="a",id="2",name="fw",type="xdp"}
        values: _x90 0+0.25x40
      - series: bpf_prog_runs_total{instance="a",id="3",name="busy",type="xdp"}
        values: 0+1000000x90 95000000+5000000x40
      - series: bpf_prog_run_seconds_total{instance="a",id="3",name="busy",type="xdp"}
        values: 0+0.1x90 9.5+0.5x40
    alert_rule_test:
      - eval_time: 85m
        alertname: BpfProgramCostDoubled
      - eval_time: 120m
        alertname: BpfProgramCostDoubled
        exp_alerts:
          - exp_labels: {severity: warning, instance: a, name: fw, type: xdp}
            exp_annotations:
              summary: fw on a costs twice what it did an hour ago
              description: "To find the line, run: bpfgauge prog hotspots 10 name fw"

  - name: a hash alerts at 90%, and an LRU map never
    interval: 1m
    input_series:
      - series: bpf_map_entries{instance="a",id="7",name="rules",type="hash"}
        values: 89x10 90x10
      - series: bpf_map_max_entries{instance="a",id="7",name="rules",type="hash"}
        values: 100x21
      - series: bpf_map_entries{instance="a",id="8",name="flows",type="lru_hash"}
        values: 100x21
      - series: bpf_map_max_entries{instance="a",id="8",name="flows",type="lru_hash"}
        values: 100x21
    alert_rule_test:
      - eval_time: 10m
        alertname: BpfMapAlmostFull
      - eval_time: 20m
        alertname: BpfMapAlmostFull
        exp_alerts:
          - exp_labels: {severity: warning, instance: a, id: "7", name: rules, type: hash}
            exp_annotations:
              summary: rules on a is 90% full
              description: "Once it is full, new keys are refused. See: bpfgauge -H map dump id 7"

  - name: ten skipped runs a second alert, and a rare one does not
    interval: 1m
    input_series:
      - series: bpf_prog_missed_runs_total{instance="a",id="1",name="trace",type="kprobe"}
        values: 0+600x30
      - series: bpf_prog_missed_runs_total{instance="a",id="2",name="rare",type="kprobe"}
        values: 0+1x30
    alert_rule_test:
      - eval_time: 30m
        alertname: BpfProgramMissesRuns
        exp_alerts:
          - exp_labels: {severity: warning, instance: a, id: "1", name: trace, type: kprobe}
            exp_annotations:
              summary: The kernel skips 10 runs a second of trace on a
              description: "The program does not see those events. See the MISSED column of: bpfgauge prog top"
