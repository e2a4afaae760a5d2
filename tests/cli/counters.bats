# prog profile against known instruction counts, which the arm64 guests' PMU counts exactly.
# bats file_tags=arm64
# shellcheck disable=SC2016,SC2154
load helpers

setup_file() {
	load_objects known tail_call
}

setup() {
	stay_on_one_cpu
}

# With -icount, the guest's nanosecond is one instruction.
instructions_a_run() {
	jq .duration <<<"$1"
}

@test "programs of 0, 100 and 1,000 instructions read as that" {
	profile_runs empty 200000 instructions
	holds '.[0] | .per_run <= 3 and .per_run_measured > 400 and .method == "probe"'
	profile_runs known_100 200000 instructions
	holds '.[0].per_run | near(100; 3)'
	profile_runs known_1000 100000 instructions
	holds '.[0].per_run | near(1000; 10)'
}

@test "a probe on one counter adds less to a run than plain probes' 1,160 instructions" {
	load=(bpftool -j prog run pinned "$PINS/empty" data_in "$PACKET" repeat 50000)
	bare=$(instructions_a_run "$("${load[@]}")")
	gauge -j prog profile pinned "$PINS/empty" instructions -- "${load[@]}"
	(($(instructions_a_run "$stderr") - bare <= 1160))
}

@test "with no metric named: time, cycles and instructions, and their ratio" {
	gauge prog profile pinned "$PINS/known_1000" -- \
		bpftool prog run pinned "$PINS/known_1000" data_in "$PACKET" repeat 30000
	[[ $output == *" 30000 run_cnt"*" time"*" cycles"*" instructions        #"*" insns per cycle"* ]]
	[[ $output =~ [[:cntrl:]]instructions\ +(99|10[01])[0-9]\.[0-9].*\#\ (0\.99|1\.0[01])\ insns ]]
}

@test "an event that the PMU lacks is not supported, and the rest are counted" {
	profile_runs known_1000 30000 l1d_loads instructions
	holds 'map(.metric) == ["l1d_loads", "instructions", "time"]'
	holds '(.[0].unavailable | contains("no such event")) and (.[1].per_run | near(1000; 15))'
}

@test "a chain of tail calls is billed to its first program" {
	profile_runs chain_start 50000 instructions
	holds '.[0] | .run_cnt == 50000 and (.per_run | near(2025; 30))'
}

@test "counters that take turns with another tool's are scaled" {
	run -0 --separate-stderr perf stat -a -o /dev/null -e "{r08,r08,r08,r08,r08,r08,r11}" -- \
		bpfgauge -j prog profile pinned "$PINS/known_1000" instructions -- \
		bpftool prog run pinned "$PINS/known_1000" data_in "$PACKET" repeat 100000
	echo "$output"
	holds '.[0] | (.per_run | near(1000; 15)) and (.value_scaled / .per_run_measured | near(100000; 1))'
	# Where the probes cannot see an event's times, it is pinned instead, and takes no turns.
	holds '.[0] | (.running < 0.7 * .enabled and .missed > 30000) or (.running == .enabled and .missed == 0)'
}

@test "where pinned events hold every counter, it is not counted, and time stands in" {
	run -0 perf stat -a -o /dev/null -e r08:D,r08:D,r08:D,r08:D,r08:D,r08:D,r11:D -- \
		bpfgauge prog profile pinned "$PINS/known_100" instructions -- \
		bpftool prog run pinned "$PINS/known_100" data_in "$PACKET" repeat 1000
	[[ $output == *" 1000 run_cnt"*"<not counted> instructions"*"time (ns)"*"pinned perf events"* ]]
}

@test "samples estimate a known count within their interval" {
	# Alone, the emulated CPU repeats the loop to the instruction, and the samples fall into step with it.
	bring_cpus_back
	taskset -pc 1 "$BASHPID" >/dev/null
	profile_runs known_1000 500000 instructions method sample
	holds '.[0] | . as $r | .estimate and .run_cnt == 500000 and .per_run_error < 150
		and (.per_run | near(1020; 2 * $r.per_run_error))'
}

@test "bench reports instructions a run" {
	gauge -j prog bench pinned "$PINS/known_100" data_in "$PACKET" duration 0.01
	holds '.results[0].instructions_per_run | near(100; 3)'
}

@test "export's counters have the overhead removed" {
	bpfgauge export pinned "$PINS/known_1000" instructions interval 1 file "$BATS_TEST_TMPDIR/bpf.prom" 3>&- &
	# shellcheck disable=SC2034 # the teardown ends it
	profiler=$!
	eventually counted_something
	output=$(awk '/^bpf_prog_runs/ { runs = $2 } /^bpf_prog_events/ { print $2 / runs }' "$BATS_TEST_TMPDIR/bpf.prom")
	holds 'near(1000; 30)'
}

counted_something() {
	bpftool prog run pinned "$PINS/known_1000" data_in "$PACKET" repeat 5000
	grep -qs '^bpf_prog_events_total.*event="instructions"} [1-9]' "$BATS_TEST_TMPDIR/bpf.prom"
}
