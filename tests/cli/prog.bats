# prog show, load, loadall, pin and run, beside bpftool.
# bats file_tags=host
# shellcheck disable=SC2154
load helpers

setup_file() {
	load_objects objects known
}

teardown() {
	rm -rf /sys/fs/bpf/new*
}

# bats test_tags=x86-5_10,arm64-6_1
@test "prog show prints what bpftool prints" {
	for name in first_of_three a_name_of_20_letters; do
		prints_the_same -f prog show pinned "$PINS/$name"
		bpftool -fp prog show name "$name" >"$BATS_TEST_TMPDIR/theirs"
		bpfgauge -fp prog show name "$name" | grep -vE '"(verified_insns|orphaned)"' | diff "$BATS_TEST_TMPDIR/theirs" -
	done
}

@test "prog show lists everything as an array, and several matches too" {
	diff <(bpftool -j prog | jq 'map(.id)') <(bpfgauge -j prog | jq 'map(.id)')
	tag=$(bpftool -j prog show pinned "$PINS/known_100" | jq -r .tag)
	gauge -j prog show tag "$tag"
	holds 'map(.name) | sort == ["a_name_of_20_letters", "known_100"]'
	fails 1 "matches 2 programs: id " prog pin tag "$tag" /sys/fs/bpf/new
}

@test "a long name matches whole, or as the kernel cut it, and not with a wrong tail" {
	gauge -j prog show name a_name_of_20_le
	holds '.name == "a_name_of_20_letters"'
	fails 1 "did you mean a_name_of_20_letters" prog show name a_name_of_20_lettuce
}

@test "load pins the first program, and loadall each" {
	gauge -j prog load "$OBJECTS/objects.bpf.o" /sys/fs/bpf/new
	[[ $output == null && $(bpftool prog show pinned /sys/fs/bpf/new) == *first_of_three* ]]
	gauge prog loadall "$OBJECTS/objects.bpf.o" /sys/fs/bpf/new_all pinmaps /sys/fs/bpf/new_maps
	[[ $(ls /sys/fs/bpf/new_all) == $'first_of_three\nmarks_packet\non_rename' ]]
	[[ $(ls /sys/fs/bpf/new_maps) == $'a_map_with_a_long_name\nobjects_rodata' ]]
}

@test "load takes a type, an existing map, and autoattach" {
	gauge prog load "$OBJECTS/known.bpf.o" /sys/fs/bpf/new_type type socket
	[[ $(bpftool prog show pinned /sys/fs/bpf/new_type) == *socket_filter* ]]
	map=$(id_of map "$PINS/maps/a_map_with_a_long_name")
	gauge prog loadall "$OBJECTS/objects.bpf.o" /sys/fs/bpf/new autoattach \
		map name a_map_with_a_long_name id "$map"
	[[ $stderr != *replacement* ]]
	bpftool -j prog show pinned /sys/fs/bpf/new/first_of_three | jq -e ".map_ids | index($map)"
	bpftool -j link show pinned /sys/fs/bpf/new/on_rename | jq -e '.tp_name == "task_rename"'
}

@test "a replacement that is unlike the object's map gets a warning" {
	create unlike hash 2 64 1
	gauge prog load "$OBJECTS/objects.bpf.o" /sys/fs/bpf/new map name a_map_with_a_long_name pinned "$MAPS/unlike"
	[[ $stderr == *"its replacement is of type hash, with 2 and 64"* ]]
}

@test "an object that the verifier rejects shows the end of its log" {
	fails 1 "the verifier rejected" prog load "$OBJECTS/rejected.bpf.o" /sys/fs/bpf/new
	[[ $stderr == *"invalid access to packet"* && $(wc -l <<<"$stderr") -lt 20 ]]
	[[ ! -e /sys/fs/bpf/new ]]
	fails 1 "is not a BPF object" prog load "$PACKET" /sys/fs/bpf/new
	fails 1 "No such file" prog load nowhere.o /sys/fs/bpf/new
}

@test "a load that fails halfway leaves no pin" {
	gauge prog pin pinned "$PINS/empty" /sys/fs/bpf/new_maps/objects_rodata
	fails 1 "exists already" prog loadall "$OBJECTS/objects.bpf.o" /sys/fs/bpf/new/deep \
		pinmaps /sys/fs/bpf/new_maps
	[[ ! -e /sys/fs/bpf/new && $(ls /sys/fs/bpf/new_maps) == objects_rodata ]]
}

@test "pinning into an ordinary folder is refused, and mounts nothing" {
	mounts=$(</proc/self/mounts)
	fails 1 "not in bpffs" prog pin pinned "$PINS/empty" "$BATS_TEST_TMPDIR/pin"
	fails 1 "not in bpffs" prog loadall "$OBJECTS/known.bpf.o" "$BATS_TEST_TMPDIR/a/b"
	fails 1 "no dot" prog pin pinned "$PINS/empty" /sys/fs/bpf/new.pin
	[[ $(</proc/self/mounts) == "$mounts" && ! -e $BATS_TEST_TMPDIR/a ]]
}

@test "a pin mounts bpffs in its usual place, unless -n forbids it" {
	id=$(id_of prog "$PINS/empty")
	run -0 unshare -m sh -ec "while umount /sys/fs/bpf 2>/dev/null; do :; done
		bpfgauge -n prog pin id $id /sys/fs/bpf/x || echo refused
		bpfgauge prog pin id $id /sys/fs/bpf/x && stat -fc %T /sys/fs/bpf/x"
	[[ $output == *"bpffs is not mounted"*refused*bpf_fs ]]
}

@test "pinmaps pins where asked, in a path with a dot" {
	mkdir "$BATS_TEST_TMPDIR/v1.2"
	run -0 unshare -m sh -ec "cd $BATS_TEST_TMPDIR; mount -t bpf bpf v1.2
		bpfgauge prog load $OBJECTS/objects.bpf.o \$PWD/v1.2/prog pinmaps \$PWD/v1.2/maps
		ls v1.2/maps"
	[[ $output == *a_map_with_a_long_name* ]]
}

@test "prog run gives bpftool's packet, context and return value" {
	cd "$BATS_TEST_TMPDIR"
	head -c 192 /dev/zero >context
	words=(prog run pinned "$PINS/marks_packet" data_in "$PACKET" data_out - ctx_in context ctx_out -)
	diff <(bpftool "${words[@]}" repeat 2 | sed 's/[0-9]*ns$//') \
		<(bpfgauge "${words[@]}" repeat 2 | sed 's/[0-9]*ns$//')
	diff <(bpftool -j "${words[@]}" | jq 'del(.duration)') <(bpfgauge -j "${words[@]}" | jq 'del(.duration)')
	gauge prog run pinned "$PINS/marks_packet" data_in - data_out out <"$PACKET"
	[[ $(<out) == X$(printf '%063d' 0) ]]
	gauge -j prog run pinned "$PINS/on_rename"
	holds '.retval == 5'
}

@test "a run that fails names the cause, and keeps the old output file" {
	cd "$BATS_TEST_TMPDIR"
	echo old >out
	fails 1 "needs 64 bytes" prog run pinned "$PINS/empty" data_in "$PACKET" data_out out data_size_out 20
	fails 1 "on 0 bytes of data" prog run pinned "$PINS/empty" data_in /dev/null data_out out
	fails 1 "larger than the limit" prog run pinned "$PINS/empty" data_in /dev/zero
	[[ $(<out) == old && $(ls -A) == $'out\nstderr' ]]
}
