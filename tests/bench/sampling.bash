# prog hotspots and prog top: how true the shares are, and what they cost. tests/bench/run reads this.
# shellcheck disable=SC2154

load hot
load tail_call

# split TEXT PIN BY: the two hottest rows, whose true shares are 75 and 25.
split() {
	local shares

	start_load "$2"
	shares=$(bpfgauge -j prog hotspots 3 pinned "$2" by "$3" | jq -c '.rows[:2] | map(.percent)')
	stop_load
	goal "$1 with a true split of [75,25] read $shares" \
		"$shares | (.[0] - 75 | fabs) <= 5 and (.[1] - 25 | fabs) <= 5"
}

split "two lines" "$pins/hot/two_lines" line
split "two programs of a chain" "$pins/tail_call/chain_start" prog

start_load "$pins/hot/two_funcs"
ours=$(bpfgauge -j prog hotspots 3 pinned "$pins/hot/two_funcs" by func | jq -c '.rows[:2] | map(.percent)')
perf record -q -a -e cpu-clock -F 997 -o perf.data sleep 3
theirs=$(perf script -i perf.data -F ip,sym | grep -oE '_(heavier|lighter|two_funcs)$' | sort | uniq -c |
	awk '{ print $1 }' | jq -sc 'add as $all | sort | reverse | .[:2] | map(1000 * . / $all | round / 10)')
goal "two functions read $ours, and by perf record $theirs" \
	"[$ours, $theirs] | transpose | all(.[0] - .[1] | fabs <= 5)"

brief=$(megabytes bpfgauge prog hotspots 2 all) long=$(megabytes bpfgauge prog hotspots 20 all)
stop_load
goal "memory is $brief MB over 2 s, and $long MB over 20 s" "$long <= $brief + 1"

for _ in {1..15}; do
	bare=$(test_run "$pins/hot/two_lines" 500000)
	bpfgauge -j prog hotspots pinned "$pins/hot/two_lines" -- \
		taskset -c 0 bpftool -j prog run pinned "$pins/hot/two_lines" data_in packet repeat 500000 \
		2>during >/dev/null
	jq "100 * $bare / .duration" during
done >rounds
kept=$(calculate "$(median <rounds)")
goal "at the usual frequency, a program keeps $kept% of its throughput" "$kept >= 95"

for copy in {1..72}; do
	load known "copy_$copy"
done
# script(1) gives it a terminal, so that the drawing counts too.
TERM=xterm script -qec "/usr/bin/time -o used -f '100 * (%U + %S) / %e' bpfgauge prog top count 20" /dev/null \
	< <(sleep 25) >/dev/null
used=$(calculate "$(<used)")
goal "prog top uses $used% of a CPU with $(bpftool -j prog show | jq length) programs" "$used < 2"
