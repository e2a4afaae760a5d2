# Beside the newest bpftool that Debian serves, on the newest kernel.
# bats file_tags=x86-new
# shellcheck disable=SC2154
load helpers

setup_file() {
	mountpoint -q /sys/kernel/tracing || mount -t tracefs tracefs /sys/kernel/tracing
	mkdir "$PINS"
	ln -s "$(type -P bpfgauge)" "$BATS_FILE_TMPDIR/bpftool"
	printf '%064d' 0 >"$PACKET"
	ip link add name pod type netkit
	make_new_links "$PINS" pod /usr/bin/jq "$(</sys/kernel/tracing/events/syscalls/sys_enter_getppid/id)"
	make_netfilter "$PINS/accepts" "$PINS/netfilter"
}

# same_fields FILTER ARG...: after FILTER, each field of the peer's JSON has the same value in ours, under its name.
same_fields() {
	new-bpftool -j "${@:2}" | jq -c "$1" >"$BATS_TEST_TMPDIR/theirs"
	output=$("$BATS_FILE_TMPDIR/bpftool" -j "${@:2}")
	jq -en --slurpfile theirs "$BATS_TEST_TMPDIR/theirs" --argjson ours "$output" '$theirs[0] as $peer |
		[$peer | paths(type | . != "object" and . != "array")] | length > 10 and
		(map(. as $path | select(($peer | getpath($path)) != ($ours | getpath($path)))) | debug == [])'
}

@test "each kind of link has bpftool's JSON fields" {
	# A function can have several names, and the peer finds none for a tracing_multi link.
	same_fields 'map(del(.funcs[]?.func, .funcs[]?.module))' link
	holds 'length == 13'
	holds 'map(select(.type == "kprobe_multi").funcs | map(.func[-7:])) == [["getppid", "getpgrp"]]'
}

@test "each kind of link has bpftool's plain text" {
	without_names() { sed -E '/^\tpids /d; s/^(\t([0-9]+ +)?[0-9a-f]{16} +[0-9a-f]+) .*/\1/'; }
	new-bpftool link | without_names >"$BATS_TEST_TMPDIR/theirs"
	bpfgauge link | without_names | diff "$BATS_TEST_TMPDIR/theirs" -
}

@test "net show has netkit and netfilter" {
	same_fields . net
	gauge net
	[[ $output == *"netkit/primary netkit prog_id"*"netkit/peer"*$'netfilter:\n\n\tip output prio 7 prog_id'* ]]
}

@test "-H says where each is attached" {
	gauge -H prog
	[[ $output == *"kprobe_multi on 2 functions"* && $output == *"uprobe_multi on 2 functions of /usr/bin/jq"* && $output == *"netkit/peer pod"* ]]
	gauge -H link
	[[ $(awk 'NR > 1 { print $2 }' <<<"$output" | sort -u | xargs) == "kprobe_multi netfilter netkit perf_event sockmap tcx tracing_multi uprobe_multi" ]]
}

@test "prog show and the newer maps have bpftool's fields" {
	bpfgauge map create "$PINS/resized" name resized type rhash key 4 value 4 entries 64 flags 1
	bpfgauge map create "$PINS/arena" name arena type arena entries 1 flags 1024
	bpfgauge map create "$PINS/jumps" name jumps type insn_array key 4 value 16 entries 2
	bpfgauge map update pinned "$PINS/resized" key 1 0 0 0 value 2 0 0 0
	# The peer lists the programs and maps of its own search for owners too.
	same_fields . prog show pinned "$PINS/accepts"
	for map in resized arena jumps; do
		prints_like_new_bpftool map show pinned "$PINS/$map"
	done
	for map in resized jumps; do
		prints_like_new_bpftool -j map dump pinned "$PINS/$map"
	done
}

@test "btf dump takes root_id and unsorted" {
	words=(btf dump file "$OBJECTS/streams.bpf.o" root_id 3 root_id 2)
	prints_like_new_bpftool "${words[@]}"
	gauge "${words[@]}" format c unsorted
	[[ $output == *"struct xdp_md {"* ]]
	fails 1 "no type has id 3000" "${words[@]}" root_id 3000
	fails 2 "one file at a time" btf dump file /sys/kernel/btf/vmlinux file /sys/kernel/btf/veth
}

@test "token show lists what each bpffs delegates" {
	cd "$BATS_TEST_TMPDIR"
	mkdir few many
	mount -t bpf -o delegate_progs=any bpf few
	mount -t bpf -o delegate_cmds=map_create:prog_load:btf_load:link_create:obj_pin,delegate_attachs=xdp bpf many
	prints_like_new_bpftool token list
	prints_like_new_bpftool -j token list
	gauge -j token
	holds 'map(.allowed_cmds | length) == [0, 5]'
	umount few many
}

@test "tracelog prints a program's streams, once" {
	bpfgauge prog load "$OBJECTS/streams.bpf.o" "$PINS/talks"
	bpftool prog run pinned "$PINS/talks" data_in "$PACKET" repeat 2
	gauge prog tracelog stdout pinned "$PINS/talks"
	[[ $output == $'64 bytes\n64 bytes' && -z $stderr ]]
	gauge prog tracelog stderr pinned "$PINS/talks"
	[[ $stderr == $'64 too many\n64 too many' && -z $output ]]
	bpftool prog run pinned "$PINS/talks" data_in "$PACKET"
	gauge -j prog tracelog stderr pinned "$PINS/talks"
	holds '. == ["64 too many\n"]'
	fails 2 "add PROG" prog tracelog stdout
}

@test "prog load binds a program to a device, as bpftool does" {
	ip link add near type veth peer name far
	new-bpftool prog load "$OBJECTS/streams.bpf.o" "$PINS/theirs" xdpmeta_dev near
	gauge prog load "$OBJECTS/streams.bpf.o" "$PINS/ours" xdpmeta_dev near
	for pin in theirs ours; do
		fails 1 "cannot attach" net attach xdpdrv pinned "$PINS/$pin" dev far
		gauge net attach xdpdrv pinned "$PINS/$pin" dev near overwrite
	done
	fails 1 "cannot load" prog load "$OBJECTS/streams.bpf.o" "$PINS/offloaded" offload_dev near
	fails 2 "either offloaded or bound" prog load "$OBJECTS/streams.bpf.o" "$PINS/both" offload_dev near xdpmeta_dev near
}

@test "a scheduler is registered with a link, measured under its name, and ends with its pin" {
	if [[ $(bpfgauge version) == *"libbpf v1.1"* ]]; then
		fails 1 "the section '.struct_ops.link' needs libbpf 1.2" struct_ops register "$OBJECTS/scheduler.bpf.o" "$PINS/links"
	fi
	run -1 with-new-libbpf bpfgauge struct_ops register "$OBJECTS/scheduler.bpf.o"
	[[ $output == *"add a directory to pin the link in"* && $(</sys/kernel/sched_ext/state) == disabled ]]
	run -0 with-new-libbpf bpfgauge struct_ops register "$OBJECTS/scheduler.bpf.o" "$PINS/links"
	[[ $output == "Registered sched_ext_ops idler map id "*" link id $(id_of link "$PINS/links/idler")" ]]
	[[ $(</sys/kernel/sched_ext/root/ops) == idler* ]]
	prints_like_new_bpftool link show pinned "$PINS/links/idler"
	gauge -jH prog show name on_stop
	holds '.attached == ["struct_ops idler"]'
	gauge -j prog profile name on_stop time -- sleep 0.2
	holds '.[0].run_cnt > 0 and .[0].owner == "idler"'
	rm "$PINS/links/idler"
	eventually grep -qx disabled /sys/kernel/sched_ext/state
}
