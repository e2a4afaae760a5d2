# prog profile on a machine with no hardware counters.
# bats file_tags=x86
load helpers

setup_file() {
	load_objects known
}

@test "with no PMU, counters get the true reason, and time stands in" {
	profile_runs known_100 1000 cycles instructions
	holds 'map(.metric) == ["cycles", "instructions", "time"] and row("time").value > 0'
	holds '.[:2] | all(.value == null and (.unavailable | contains("no PMU")))'
	gauge -j prog profile 10ms pinned "$PINS/empty"
	holds 'map(.metric) == ["time"]'
}
