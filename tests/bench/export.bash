# export: what it costs. tests/bench/run reads this.
# shellcheck disable=SC2154

for copy in {1..72}; do
	load known "copy_$copy"
done
/usr/bin/time -o used -f '100 * (%U + %S) / %e' bpfgauge export interval 15 count 3 file bpf.prom
used=$(calculate "$(<used)")
goal "export uses $used% of a CPU with $(grep -c ^bpf_prog_runs_total bpf.prom) programs, at a 15 s interval" "$used < 1"
goal "promtool accepts its file" "$(promtool check metrics <bpf.prom >&2 && echo true || echo false)"
brief=$(megabytes bpfgauge export interval 20ms count 10) long=$(megabytes bpfgauge export interval 20ms count 500)
goal "memory is $brief MB over 10 periods, and $long MB over 500" "$long <= $brief + 0.5"
