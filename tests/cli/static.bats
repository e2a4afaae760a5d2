# The static file, alone in a root that has only /proc and /sys.
# bats file_tags=host,plain_build
# shellcheck disable=SC2154
load helpers

ROOT=$BATS_FILE_TMPDIR/root
EXAMPLES=$BATS_TEST_DIRNAME/../../examples/record

setup_file() {
	load_objects known hot maps
	mkdir -p "$ROOT"/{proc,sys}
	cp "$OBJECTS/../../bpfgauge-static" "$ROOT/bpfgauge"
	mount -t proc proc "$ROOT/proc"
	mount --rbind /sys "$ROOT/sys"
}

teardown_file() {
	rm -rf "$PINS"
	umount --lazy "$ROOT"/{proc,sys}
}

teardown() {
	stop_what_was_started
	terminal kill-server 2>/dev/null || true
}

bpfgauge() {
	env -i PATH=/usr/sbin:/usr/bin chroot "$ROOT" /bpfgauge "$@"
}

@test "it profiles, with an exact run count" {
	gauge -j prog profile pinned "$PINS/known_1000" time -- \
		/bpfgauge prog run pinned "$PINS/known_1000" data_in - repeat 12345 <"$PACKET"
	holds '.[0] | .run_cnt == 12345 and .per_run > 0'
}

@test "it samples, by source line" {
	keep_running two_lines
	gauge -j prog hotspots 0.5 pinned "$PINS/two_lines"
	holds '.rows[0] | .prog_name == "two_lines" and (.source | contains("three quarters"))'
}

@test "it edits a map, and saves and restores it" {
	create numbers hash 4 4 8
	gauge map update pinned "$MAPS/numbers" key 7 0 0 0 value 9 0 0 0
	gauge map save pinned "$MAPS/numbers" file numbers.gz
	gauge map clear pinned "$MAPS/numbers"
	gauge map restore pinned "$MAPS/numbers" file numbers.gz
	rm "$ROOT/numbers.gz"
	[[ $(raw_entries numbers) == "07000000 09000000" ]]
}

@test "it reads captures, disassembles, and lists what is on devices" {
	# A pcap header for Ethernet, and one packet of 64 bytes.
	{
		printf '\xd4\xc3\xb2\xa1\2\0\4\0\0\0\0\0\0\0\0\0\xff\xff\0\0\1\0\0\0'
		printf '\0\0\0\0\0\0\0\0\x40\0\0\0\x40\0\0\0%064d' 0
	} >"$BATS_TEST_TMPDIR/one.pcap"
	gauge -j prog bench pinned "$PINS/known_100" pcap - duration 0.01 <"$BATS_TEST_TMPDIR/one.pcap"
	holds '.results[0].retvals[0].count == 1'
	gauge prog dump jited pinned "$PINS/known_100"
	[[ $output == "$(command bpfgauge prog dump jited pinned "$PINS/known_100")" && $output == *add* ]]
	ip link set lo xdpgeneric pinned "$PINS/empty"
	gauge net show
	ip link set lo xdpgeneric off
	[[ $output == *"lo(1) generic id $(id_of prog "$PINS/empty")"* ]]
}

@test "it has the full-screen view, with no terminfo database" {
	terminal new-session -d -x 80 -y 24 "chroot $ROOT /bpfgauge prog top interval 200ms; echo ended; sleep 90"
	shows '*programs, by CPU share*RUNS/S*known_100*q quit*'
	terminal send-keys q
	shows 'ended*'
}

@test "record runs an object, and says what a source file needs" {
	cp "$OBJECTS/senders.bpf.o" "$EXAMPLES/count_close.c" "$ROOT"
	gauge record -e senders.bpf.o -e cpu-clock /bpfgauge version
	[[ $output == *"cpu-clock: "* ]]
	fails 1 "install clang" record -e count_close.c /bpfgauge version
	rm "$ROOT"/{senders.bpf.o,count_close.c}
	run -1 "$ROOT/bpfgauge" record -e "$EXAMPLES/count_close.c" true
	[[ $output == *"the static bpfgauge cannot load them"* ]]
}
