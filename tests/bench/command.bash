# prog bench with a command, against timing the command by hand. tests/bench/run reads this.
# shellcheck disable=SC2154

mountpoint -q /sys/kernel/tracing || mount -t tracefs tracefs /sys/kernel/tracing
calls=$build/tests/bpf/on_calls.bpf.o

# Debian's libbpf-tools carry their objects inside their executables. What follows one does no harm.
extract() {
	local tool offset

	tool=$(command -v "$1")
	offset=$(LC_ALL=C grep -aboP '\x7fELF(?=\x02\x01\x01\x00{9}\x01\x00\xf7)' "$tool" | cut -d: -f1)
	tail -c +$((offset + 1)) "$tool" >"$1.o"
}

# by_hand OBJECT NAME COMMAND...: the slowdown of its wall time in percent, in alternating rounds. NAME may be a pattern.
by_hand() {
	local bare

	for _ in {1..25}; do
		bare=$(seconds "${@:3}")
		bpfgauge prog loadall "$1" "$pins/all" autoattach
		find "$pins/all" -type f ! -name "$2" -delete
		sleep 0.3
		calculate "100 * ($(seconds "${@:3}") / $bare - 1)"
		rm -r "$pins/all"
		sleep 0.3
	done | median
}

# slowdown OBJECT NAME COUNT
slowdown() {
	local loop=(taskset -c 1 workload getppid "$3") target=(file "$1") truth found

	[[ $2 == "*" ]] || target+=(name "$2")
	truth=$(by_hand "$1" "$2" "${loop[@]}")
	found=$(bpfgauge -j prog bench "${target[@]}" -- "${loop[@]}" 2>/dev/null | jq '.results[0].slowdown_percent')
	goal "${1##*/} $2: $found% against $truth% by hand" "($found - $truth | fabs) <= $truth / 5"
}

slowdown "$calls" on_every_call 1000000
slowdown "$calls" getppid_3000 300000
slowdown "$calls" on_uprobe 200000
for tool in syscount opensnoop statsnoop; do
	extract "$tool"
	slowdown "$tool.o" "*" 1000000
done

for _ in {1..10}; do
	bpfgauge -j prog bench file syscount.o vs file syscount.o duration 15 -- taskset -c 1 workload getppid 300000 2>/dev/null
done | jq -r .verdict >verdicts
goal "syscount against itself, 10 times: $(sort verdicts | uniq -c | xargs)" "$(grep -c slower verdicts || true) == 0"
