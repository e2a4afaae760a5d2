# tests/vm/run, and the demo.
# shellcheck disable=SC2154
load helpers

# bats test_tags=release
@test "a guest passes on stdout, stderr and the status, and has the copied files" {
	echo copied >"$BATS_TEST_TMPDIR/a file"
	run -3 --separate-stderr "$BATS_TEST_DIRNAME/../vm/run" x86-6.1 --copy "$BATS_TEST_TMPDIR/a file" -- \
		'cat "a file"; ls /sys/class/net; echo "it'\''s" >/dev/stderr; sleep 90 & exit 3'
	[[ $output == $'copied\nlo' && $stderr == "it's" ]]
}

# bats test_tags=host
@test "the demo profiles the firewall under traffic, and leaves nothing" {
	run -0 "$BATS_TEST_DIRNAME/../../examples/demo" "$OBJECTS/../.."
	[[ $output =~ \ [1-9][0-9]{2,}\ run_cnt.*xdp_firewall\ \(id ]]
	[[ $output =~ passed\ +dropped.0\ +[1-9][0-9]+\ +[1-9] ]]
	eventually sh -c '! bpftool prog show name xdp_firewall'
}
