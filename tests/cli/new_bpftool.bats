# Beside the newest bpftool that Debian serves, on the newest kernel.
# bats file_tags=x86-new
# shellcheck disable=SC2154
load helpers

setup_file() {
	mountpoint -q /sys/kernel/tracing || mount -t tracefs tracefs /sys/kernel/tracing
	mkdir "$PINS"
	ip link add name pod type netkit
	make_new_links "$PINS" pod /usr/bin/jq "$(</sys/kernel/tracing/events/syscalls/sys_enter_getppid/id)"
	make_netfilter "$PINS/accepts" "$PINS/netfilter"
}

# same_fields FILTER ARG...: after FILTER, each field of the peer's JSON has the same value in ours.
same_fields() {
	new-bpftool -j "${@:2}" | jq -c "$1" >"$BATS_TEST_TMPDIR/theirs"
	gauge -j "${@:2}"
	jq -en --slurpfile theirs "$BATS_TEST_TMPDIR/theirs" --argjson ours "$output" '$theirs[0] as $peer |
		[$peer | paths(type | . != "object" and . != "array")] | length > 15 and
		(map(. as $path | select(($peer | getpath($path)) != ($ours | getpath($path)))) | debug == [])'
}

@test "each kind of link has bpftool's JSON fields" {
	# A type's name depends on libbpf, and a function can have several.
	same_fields 'map(del(.type, .funcs[]?.func))' link
	holds 'length == 11'
	holds 'map(select(.type == "kprobe_multi").funcs | map(.func[-7:])) == [["getppid", "getpgrp"]]'
}

@test "net show has netkit and netfilter" {
	same_fields . net
	gauge net
	[[ $output == *"netkit/primary netkit prog_id"*"netkit/peer"*$'netfilter:\n\tip output prio 7 prog_id'* ]]
}

@test "-H says where each is attached" {
	gauge -H prog
	[[ $output == *"kprobe_multi on 2 functions"* && $output == *"uprobe_multi on 2 functions of /usr/bin/jq"* && $output == *"netkit/peer pod"* ]]
	gauge -H link
	[[ $(awk 'NR > 1 { print $2 }' <<<"$output" | sort -u | xargs) == "kprobe_multi netfilter netkit perf_event sockmap tcx uprobe_multi" ]]
}
