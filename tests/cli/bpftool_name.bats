# Under the name "bpftool", beside the real one.
# bats file_tags=host
# shellcheck disable=SC2154
load helpers

setup_file() {
	load_objects known
	mkdir -p "$MAPS"
	create one hash 1 1 1
	create cells array 4 1 1
	create frozen hash 1 1 1
	create waiting queue 0 1 1
	create sockets sockhash 4 8 4
	bpftool map freeze pinned "$MAPS/frozen"
	bpftool map update pinned "$MAPS/one" key 1 value 1
	ln -s "$(command -v bpfgauge)" "$BATS_FILE_TMPDIR/bpftool"
}

linked() {
	"$BATS_FILE_TMPDIR/bpftool" "$@"
}

# Both streams, and the exit status.
outcome() {
	"$@" 2>&1 || echo "status $?"
}

@test "everyday failures have bpftool's JSON and exit status" {
	count=0
	while read -ra words; do
		echo "${words[*]}"
		diff <(outcome bpftool -j "${words[@]}") <(outcome linked -j "${words[@]}")
		[[ $(outcome linked -j "${words[@]}") == *status* ]]
		count=$((count + 1))
	done <<-EOF
		map getnext pinned $MAPS/one key 1
		map getnext pinned $MAPS/sockets
		map lookup pinned $MAPS/one key 2
		map delete pinned $MAPS/one key 2
		map delete pinned $MAPS/cells key 0 0 0 0
		map delete pinned $MAPS/frozen key 1
		map update pinned $MAPS/one key 2 value 1
		map update pinned $MAPS/one key 1 value 1 noexist
		map update pinned $MAPS/one key 2 value 1 exist
		map update pinned $MAPS/cells key 5 0 0 0 value 1
		map update pinned $MAPS/frozen key 2 value 1
		map pop pinned $MAPS/waiting
		map show id 2000000000
		map dump pinned $MAPS/none
		map show pinned $PINS/empty
		map pin pinned $MAPS/one $MAPS/cells
		map create $MAPS/one name one type hash key 1 value 1 entries 1
		prog show id 2000000000
		prog show pinned $MAPS/one
		link show id 2000000000
		link detach id 2000000000
		link show pinned $PINS/none
	EOF
	((count == 22))
}

@test "with -j, a warning and a usage error leave stderr empty" {
	gauge -j map delete pinned "$MAPS/one" keys <(echo 7)
	[[ $stderr == Warning:* ]]
	[[ $(outcome linked -j map delete pinned "$MAPS/one" keys <(echo 7)) == null ]]
	run -255 linked map --json getnext
	holds 'keys == ["error"]'
	[[ $(outcome linked -j map help) == null ]]
}

@test "it still refuses what would cut a number, and explains itself to a person" {
	before=$(raw_entries one)
	run -255 linked map update pinned "$MAPS/one" key 1 value 256
	[[ $(raw_entries one) == "$before" ]]
	run -249 linked map update pinned "$MAPS/one" key 2 value 1
	[[ $output == $'Error: update failed: Argument list too long\none (id '*") is full"* ]]
}

@test "under its own name, nothing changes" {
	gauge_status 1 -j map update pinned "$MAPS/one" key 2 value 1
	holds '(.error | contains("is full")) and .hint != null'
	[[ $stderr == Error:*"is full"* ]]
}

@test "an error in a batch has no hint either" {
	run -255 linked -j batch file - <<<"map show id 4000000000"
	[[ $output == *'"error":'* && $output != *'"hint"'* ]]
}
