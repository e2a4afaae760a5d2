# hist, by and func, and many counters, against the arm64 guests' exact instruction counts.
# bats file_tags=arm64
# shellcheck disable=SC2154
load helpers

setup_file() {
	load_objects known paths
}

setup() {
	stay_on_one_cpu
}

@test "percentiles and return values tell the two paths apart" {
	# What the test run's own clock shows for choosing a path, beyond an empty program.
	time_of() { bpftool -j prog run pinned "$PINS/$1" data_in "$PACKET" repeat 100000 | jq .duration; }
	choice=$(($(time_of only_chooses) - $(time_of empty) - 1))
	profile_runs one_in_ten 50000 instructions hist
	holds ".[0] | (.p50 | near(100 + $choice; 3))
		and (.p99 | near(5000 + $choice; 150)) and .max >= .p999 and (.buckets | map(.count) | add) == 50000
		and (.buckets | all(.hi - .lo <= 0.03 * .lo))"
	# That clock is cut to whole instructions, and the median is exact.
	exact=$(jq '.[0].p50' <<<"$output")
	profile_runs one_in_ten 600000 instructions by retval
	holds "map([.retval, .retval_name, .run_cnt]) == [[1, \"XDP_DROP\", 60000], [2, \"XDP_PASS\", 540000]]
		and (.[0].per_run | near(5000 + $choice; 50)) and (.[1].per_run | near($exact; $exact / 100))"
}

@test "a function of 300 instructions reads as that, static or global" {
	profile_runs calls_both 50000 instructions func static_300
	holds '.[0] | .run_cnt == 50000 and .func == "static_300" and (.per_run | near(300; 6))'
	profile_runs calls_both 50000 instructions func global_300 by retval
	holds 'length == 1 and (.[0] | .retval == -22 and .retval_name == null and (.per_run | near(300; 6)))'
}

@test "nine counters, more than the PMU has, are each scaled by their own turns" {
	profile_runs known_1000 40000 instructions cycles r08 r008 r0008 r11 cpu/event=8/ inst_retired cpu-cycles
	holds 'length == 9 and all(.run_cnt == 40000 and .running < .enabled and .missed > 0)'
	holds 'all(.per_run | near(1000; 50))'
	holds 'row("instructions") | .ratio | near(1; 0.05)'
}
