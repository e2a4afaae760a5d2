# What differs from one kernel to the next. Every guest of an architecture runs the tests that it tags.
# shellcheck disable=SC2154
load helpers

setup_file() {
	load_objects known paths
}

# bats test_tags=x86,arm64
@test "feature profile agrees with the table in docs/kernels.md" {
	gauge -j feature profile
	expected=$(awk -F ' *[|] *' -v guest="$GUEST" '
		$2 == "`feature profile`" { for (i = 3; i < NF; i++) if ($i == guest) column = i; next }
		column && $2 ~ /^`/ { gsub(/`/, "", $2); print $2 ": " ($column == "yes" ? "true" : "false") }
		!NF { column = 0 }' kernels.md)
	diff <(echo "$expected") <(jq -r '.[] | "\(.name): \(.available)"' <<<"$output")
	holds 'map(select(.name == ("tcx", "sample filter"))) | all(.available or (.reason + .remedy | test("Linux 6.[36]")))'
}

# bats test_tags=x86-5_10,x86-new
@test "probes count runs exactly, with counters, hist and func" {
	profile_runs known_1000 3001 cpu-clock page-faults time hist
	holds 'length == 3 and all(.method == "probe" and .run_cnt == 3001 and .missed < 30 and (.disturbed | not))'
	holds 'row("page-faults").value == 0 and row("cpu-clock").value > row("time").value'
	holds 'row("time") | .p50 <= .max and .max > 0 and (.buckets | map(.count) | add) == .run_cnt - .missed'
	profile_runs calls_both 1002 time func static_300
	holds '.[0] | .method == "probe" and .func == "static_300" and .run_cnt == 1002'
}

# bats test_tags=x86-5_10,x86-new
@test "by retval finds the value, whether or not the verifier trusts the prototype" {
	profile_runs one_in_ten 1000 time by retval
	holds 'map([.retval, .run_cnt]) == [[1, 100], [2, 900]]'
	profile_runs calls_both 10 time func global_300 by retval
	holds 'map([.retval, .run_cnt]) == [[-22, 10]]'
	profile_runs passes_a_pointer 10 time func through_pointer by retval
	holds 'map([.retval, .run_cnt]) == [[42, 10]]'
}

# bats test_tags=x86-5_10
@test "a tracer on a kernel function disturbs no profile, though its link does not name its target" {
	gauge prog load "$OBJECTS/fentry.bpf.o" "$PINS/tracer" autoattach
	profile_runs known_300 100 time method probe
	rm "$PINS/tracer"
	holds '.[0] | .run_cnt == 100 and (.disturbed | not)'
}

# bats test_tags=x86-5_10
@test "what the kernel lacks is named, with the version that has it" {
	fails 1 "no syscall programs, which came with Linux 5.14" prog load "$OBJECTS/sleeper.bpf.o" "$PINS/new"
	fails 1 "no bloom_filter maps, which came with Linux 5.16" map create "$PINS/new" type bloom_filter value 4 entries 4 name new
	fails 1 "no callbacks, which came with Linux 5.13" prog load "$OBJECTS/callbacks.bpf.o" "$PINS/new"
	fails 1 "no helper bpf_ktime_get_coarse_ns, which came with Linux 5.11" prog load "$OBJECTS/newer_helper.bpf.o" "$PINS/new"
	fails 1 "no LSM programs on cgroups, which came with Linux 6.0" prog load "$OBJECTS/lsm_cgroup.bpf.o" "$PINS/new"
	fails 1 "no tcx, which came with Linux 6.6" net detach tcx_ingress dev lo
	run -1 prlimit --memlock=0:0 setpriv --bounding-set -sys_resource bpfgauge prog load "$OBJECTS/no_btf.bpf.o" "$PINS/new"
	[[ $output == *"before Linux 5.11"*CAP_SYS_RESOURCE* ]]
}

# bats test_tags=x86-new,arm64
@test "runs that sleep are left out, and the others still pair" {
	load_objects sleeper
	for _ in {1..100}; do
		echo "prog run pinned $PINS/sleeper repeat 0"
	done >"$BATS_TEST_TMPDIR/runs"
	load="taskset -c 0 bpftool batch file $BATS_TEST_TMPDIR/runs"
	gauge -j prog profile pinned "$PINS/sleeper" method probe -- sh -c "($load & $load; wait) >/dev/null"
	holds 'all(.run_cnt == 200 and .missed >= 20 and .missed <= 40)'
	# One sleep, or one start paired with another task's end, would add over 5,000 to the mean.
	[[ $GUEST == x86-* ]] || holds 'row("instructions").per_run | near(1000; 400)'
	holds 'all(.note | contains("the runs that do are counted as missed"))'
}
