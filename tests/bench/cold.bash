# per_run_low, for programs that run seldom, and "budget". tests/bench/run reads this.
# shellcheck disable=SC2034,SC2154

mountpoint -q /sys/kernel/tracing || mount -t tracefs tracefs /sys/kernel/tracing
ip link set lo up
load known
bpfgauge prog loadall "$build/tests/bpf/on_calls.bpf.o" "$pins/all" autoattach
mv "$pins/all/on_getppid" "$pins"
rm -r "$pins/all"
bpftool net attach xdpgeneric name empty dev lo

# profiles COUNT NAME WORKLOAD...: a row of JSON for each profile.
profiles() {
	workload "${@:3}" &
	loader=$!
	for _ in $(seq "$1"); do
		bpfgauge -j prog profile 0.3 name "$2" time 2>/dev/null | jq -c '.[0]'
	done >rounds
	stop_load
}

for rate in 20 1000 100000; do
	for case in on_getppid:calls empty:packets; do
		profiles 20 "${case%:*}" "${case#*:}" "$rate"
		low=$(jq -s 'map(select(.per_run_low <= 12 and .run_cnt > 0)) | length' rounds)
		goal "${case%:*} at $rate a second: per_run is $(jq .per_run rounds | median), and per_run_low at most 12 in $low of 20" "$low >= 19"
	done
done

bpftool net detach xdpgeneric dev lo
rm "$pins/on_getppid"
for case in "getppid_3000 getppid 4000000000 0.9" "getppid_15000 calls 20 0.5"; do
	read -r program work rate least <<<"$case"
	bpfgauge prog loadall "$build/tests/bpf/on_calls.bpf.o" "$pins/all" autoattach
	mv "$pins/all/$program" "$pins"
	rm -r "$pins/all"
	profiles 7 "$program" "$work" "$rate"
	rm "$pins/$program"
	share=$(calculate "$(jq '.per_run_low / .per_run' rounds | median)")
	goal "$program under '$work $rate': per_run is $(jq .per_run rounds | median), and per_run_low $share of that" "$share >= $least"
done

# Prints the mean time of a run under the profile, its per_run, and what it says that it cost.
under_budget() {
	bpfgauge -j prog profile pinned "$pins/known/known_100" time "$@" -- \
		taskset -c 0 bpftool -j prog run pinned "$pins/known/known_100" data_in packet repeat 100000000 2>during |
		jq -c '.[0] | [.per_run, .measuring_cpu_percent]' >result
	jq -c "[$(head -n 1 during | jq .duration)] + ." result
}

# timed_loop [WRAPPER]...: its wall time. The kernel's mean is a whole number of ns, which is too coarse for 2%.
timed_loop() {
	# shellcheck disable=SC2016
	"$@" bash -c 'start=$EPOCHREALTIME; "$@"; echo "$EPOCHREALTIME - $start" >took' bash \
		taskset -c 0 bpftool prog run pinned "$pins/known/known_100" data_in packet repeat 40000000 >/dev/null
	cat took
}

for _ in {1..21}; do
	calculate "100 * ($(timed_loop)) / ($(timed_loop bpfgauge prog profile pinned "$pins/known/known_100" time budget 1 --))"
done >rounds
goal "under budget 1, a program that fills a CPU keeps $(median <rounds)% of its throughput" "$(median <rounds) >= 98"
for _ in {1..5}; do
	echo "[$(under_budget budget 1), $(under_budget)]"
done >rounds
light=$(jq '.[0][1]' rounds | median) full=$(jq '.[1][1]' rounds | median)
goal "it reads $light ns at a cost of $(jq '.[0][2]' rounds | median)% of a CPU, and a full profile $full ns at $(jq '.[1][2]' rounds | median)%" \
	"($light - $full | fabs) <= 12"
