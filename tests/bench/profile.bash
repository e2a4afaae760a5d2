# prog profile: how true its times are, and what it costs. tests/bench/run reads this.
# shellcheck disable=SC2154

load known

# The truth moves with the machine's load, so each profile has its own, taken just before.
truth_and_profile() {
	local truth=$(($(test_run "$1" "$2") - $(test_run "$pins/known/empty" 3000000)))

	start_load "$1"
	bpfgauge -j prog profile 0.3 pinned "$1" time | jq -c ".[0] | [$truth, .per_run, .per_run_measured]"
	stop_load
}

for program in empty:3000000 known_100:2000000 known_300:1000000 known_1000:300000 known_3000:100000; do
	for _ in {1..9}; do
		truth_and_profile "$pins/known/${program%:*}" "${program#*:}"
	done >rounds
	truth=$(jq '.[0]' rounds | median) ours=$(jq '.[1]' rounds | median) raw=$(jq '.[2]' rounds | median)
	goal "${program%:*}: $ours ns; the test run less an empty one $truth, the kernel's statistics $raw" \
		"($ours - $truth | fabs) <= ([12, $truth / 10] | max)"
done

extra=$(calculate "$(repeated 9 seconds bpfgauge prog profile 0.5 pinned "$pins/known/empty") - 0.5")
goal "a profile takes $extra s beyond its duration" "$extra <= 0.3"

# Prints the mean time of a run under the profile, start-up included, and the profile's per_run.
under_profile() {
	bpfgauge -j prog profile pinned "$small" time "$@" -- \
		taskset -c 0 bpftool -j prog run pinned "$small" data_in packet repeat 30000000 2>during |
		jq -c "[.[0].per_run]" >result
	jq -c "[$(head -n 1 during | jq .duration)] + ." result
}

small=$pins/known/known_100
for _ in {1..15}; do
	echo "[$(test_run "$small" 30000000), $(under_profile duty 5), $(under_profile)]"
done >rounds
kept=$(calculate "$(jq '100 * .[0] / .[1][0]' rounds | median)")
kept_full=$(calculate "$(jq '100 * .[0] / .[2][0]' rounds | median)")
light=$(jq '.[1][1]' rounds | median) full=$(jq '.[2][1]' rounds | median)
goal "duty 5 keeps $kept% of the throughput; a full profile keeps $kept_full%" "$kept >= 90"
goal "duty 5 reads $light ns, and a full profile $full" "($light - $full | fabs) <= 10"

for copy in {1..72}; do
	load known "copy_$copy"
done
took=$(repeated 5 seconds bpfgauge prog profile all time -- true)
goal "all, over $(bpftool -j prog show | jq length) programs, starts and ends in $took s" "$took <= 1"
