# prog impact, against timing a workload with and without the programs. tests/bench/run reads this.
# shellcheck disable=SC2154

mount -t tracefs tracefs /sys/kernel/tracing
mount -t debugfs debugfs /sys/kernel/debug

# attach OBJECT NAME
attach() {
	bpfgauge prog loadall "$build/tests/bpf/$1.bpf.o" "$pins/all" autoattach
	mv "$pins/all/$2" "$pins/$2"
	rm -r "$pins/all"
}

# start NAME...: each is a program of on_calls.bpf.c, or one of Debian's libbpf-tools.
start() {
	tools=()
	for tool; do
		if [[ $tool == on_* ]]; then
			attach on_calls "$tool"
		else
			"$tool" >/dev/null 2>&1 &
			tools+=($!)
		fi
	done
	sleep 0.7
}

stop() {
	rm -f "$pins"/on_*
	for tool in "${tools[@]}"; do
		kill "$tool"
		wait "$tool" || true
	done
	while [[ $(bpftool -j link show) != "[]" ]]; do
		sleep 0.05
	done
	sleep 0.2
}

# The time that one call takes, in ns.
per_call() {
	calculate "1e9 * $(seconds taskset -c 1 workload getppid "$1") / $1"
}

# under OWNER COUNT NAME...: the true share is the part of the slowed loop's time that is new.
under() {
	local before with found

	for _ in {1..7}; do
		before=$(per_call 2000000)
		start "${@:3}"
		with=$(per_call "$2")
		bpfgauge -j prog impact -- taskset -c 1 workload getppid $((2 * $2)) >found
		stop
		jq -c "[100 * (1 - $before / $with), .percent, .rows[0].owner]" found
	done >rounds
	truth=$(calculate "$(jq '.[0]' rounds | median)") found=$(jq '.[1]' rounds | median)
	goal "${*:3}: $found% of a true $truth%, and $1 is first in $(grep -c "$1\"" rounds) of 7" \
		"$found >= 0.6 * $truth and $found <= 1.15 * $truth and $(grep -c "$1\"" rounds) == 7"
}

under on_every_call 2000000 on_every_call
under execsnoop 2000000 execsnoop
under syscount 2000000 syscount
under on_uprobe 80000 on_uprobe
under syscount 2000000 execsnoop opensnoop statsnoop sigsnoop syscount

idle=$(bpfgauge -j prog impact -- workload getppid 5000000 | jq .percent)
goal "with nothing attached, it reads $idle%" "$idle < 0.5"

start syscount
for _ in {1..21}; do
	bare=$(seconds taskset -c 1 workload getppid 1500000)
	bpfgauge prog impact -- /usr/bin/time -o took -f %e taskset -c 1 workload getppid 3000000 >/dev/null
	calculate "100 * ($(<took) / 2 / $bare - 1)"
done >rounds
stop
goal "it slows the command by $(median <rounds)%" "$(median <rounds) < 5"
