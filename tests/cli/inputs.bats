# Ordinary input works, and a hint names the real cause.
# bats file_tags=host
# shellcheck disable=SC2016,SC2154
load helpers

setup() {
	load_objects known
	cd "$BATS_TEST_TMPDIR" || return
}

teardown() {
	rm -rf "$PINS"
}

@test "objects, BTF, snapshots and source files may be pipes" {
	gauge prog load <(cat "$OBJECTS/no_btf.bpf.o") "$PINS/piped"
	bpftool prog show pinned "$PINS/piped"
	gauge btf dump file <(cat "$OBJECTS/known.bpf.o")
	[[ $output == "$(bpftool btf dump file "$OBJECTS/known.bpf.o")" ]]
	mkfifo verdicts
	echo '{"key": 12336, "value": 1}' >verdicts 3>&- &
	gauge -j prog bench file <(cat "$OBJECTS/rivals.bpf.o") name by_protocol data_in <(cat "$PACKET") restore verdicts verdicts duration 0.3
	holds '.results[0].retvals[0].name == "XDP_DROP" and .rounds > 2'
	gauge record -e <(cat "$OBJECTS/senders.bpf.o") workload close 1
	[[ $output == *"closed 4242"* ]]
	gauge record -e /dev/stdin/var:only_fd=4242/ workload close 3 < <(cat "$BATS_TEST_DIRNAME/../../examples/record/count_close.c")
	[[ $output == "sum: 100000003" ]]
}

@test "loadall takes an object with only maps, as bpftool does" {
	bpftool prog loadall "$OBJECTS/only_maps.bpf.o" "$PINS/theirs" pinmaps "$PINS/their_maps"
	gauge prog loadall "$OBJECTS/only_maps.bpf.o" "$PINS/ours" pinmaps "$PINS/our_maps"
	[[ $(ls "$PINS/our_maps") == "$(ls "$PINS/their_maps")" && -e $PINS/our_maps/shared ]]
}

@test "every object of Debian's xdp-tools that bpftool loads, we load" {
	count=0
	for object in /usr/lib/*/bpf/*.o; do
		unshare --mount sh -c 'mount -t bpf bpf /sys/fs/bpf && bpftool prog loadall "$0" /sys/fs/bpf/x' "$object" 2>/dev/null || continue
		unshare --mount sh -c 'mount -t bpf bpf /sys/fs/bpf && bpfgauge prog loadall "$0" /sys/fs/bpf/x' "$object"
		count=$((count + 1))
	done
	((count >= 10))
}

@test "a program array that nothing pins gets a warning" {
	gauge prog loadall "$OBJECTS/tail_call.bpf.o" "$PINS/loose"
	[[ $stderr == *"program array jumps"*pinmaps* && $stderr != *itself* ]]
	gauge prog loadall "$OBJECTS/tail_call.bpf.o" "$PINS/kept" pinmaps "$PINS/kept_maps"
	[[ -z $stderr ]]
}

@test "an object that does not open is told why, and not to compile it again" {
	fails 1 'legacy section "maps"' prog load "$OBJECTS/legacy_maps.bpf.o" "$PINS/x"
	[[ $stderr != *clang* ]]
	fails 1 "not an ELF file" prog load "$PACKET" "$PINS/x"
	fails 1 "another machine than BPF" prog load "$(type -P bash)" "$PINS/x"
}

@test "EINVAL gets the one cause that applies" {
	while IFS='|' read -r words cause; do
		# shellcheck disable=SC2086
		fails 1 "$cause" map create "$PINS/x" $words
	done <<-EOF
		type hash key 4 value 4 entries 1 name a-b|only letters, digits
		type array key 8 value 4 entries 1 name a|needs 'key 4'
		type lpm_trie key 8 value 4 entries 1 name a|needs 'flags 1'
		type lpm_trie key 4 value 4 entries 1 name a flags 1|4 bytes for the length
		type ringbuf entries 5000 name a|a power of 2
		type hash key 4 value 4 entries 1 name a flags 1024|does not take those flags
	EOF
	head -c 5 "$PACKET" >short
	fails 1 "at least 14 bytes" prog run pinned "$PINS/empty" data_in short
	fails 1 "ctx_in must be the struct" prog run pinned "$PINS/empty" data_in "$PACKET" ctx_in <(printf %024d 1)
}

# bats test_tags=plain_build
@test "without /proc, the error says so" {
	run -1 unshare --mount sh -c 'umount -l /proc && bpfgauge prog show pinned "$0"' "$PINS/empty"
	[[ $output == *"without /proc"*"mount -t proc"* && $output != *"is no program"* ]]
}

@test "hotspots names every capability that it lacks, at once" {
	run -1 setpriv --bounding-set -all,+bpf bpfgauge prog hotspots 0.01 all
	[[ $output == *"we lack CAP_SYS_ADMIN, CAP_SYSLOG, CAP_IPC_LOCK"* ]]
	setpriv --bounding-set -all,+sys_admin,+syslog,+ipc_lock bpfgauge prog hotspots 0.01 all
}

@test "a hook may call through a pointer, and a function that only shares a name is left out" {
	gauge record -e "$BATS_TEST_DIRNAME/record/pointers.c" true
	[[ $output == "42 63 7" ]]
}

@test "an event takes perf's modifiers, and a period of its own" {
	gauge -j record -e software/config=2,period=1/uP --filter 'addr >= 0x200000000, addr < 0x201000000' workload fault 20
	[[ $(grep -c . <<<"$output") == 20 ]]
}
