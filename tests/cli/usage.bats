# The rules that hold for every command: words, options, help, errors and exit statuses.
# bats file_tags=host
# shellcheck disable=SC2154
load helpers

setup_file() {
	load_objects known
}

@test "bpftool's words may be shortened, and its first match wins" {
	gauge -j p l p "$PINS/empty"
	holds '.name == "empty"'
	gauge prog p p "$PINS/empty" "$PINS/again"
	[[ -e $PINS/again ]]
	gauge -j prog pr p "$PINS/empty" d 10ms time
	holds '.[0].metric == "time"'
}

@test "our own words and event names are spelt out" {
	fails 2 "unknown metric 'cyc'" prog profile 1 pinned "$PINS/empty" cyc
	fails 2 "unknown metric 'meth'" prog profile 1 pinned "$PINS/empty" meth stats
	fails 2 "not 'stat'" prog profile 1 pinned "$PINS/empty" method stat
}

@test "options stand anywhere, and -- ends them" {
	gauge prog show --json pinned "$PINS/empty"
	holds '.name == "empty"'
	gauge prog show pinned "$PINS/empty" -fp
	[[ $output == *$'\n    "pinned": ['* ]]
	fails 1 "no program has the name '-j'" prog show name -- -j
}

@test "a keyword's operand is never a keyword or help" {
	fails 1 "no program has the name 'help'" prog show name help
	fails 1 "no program has the name 'strict'" prog profile 1 name strict
}

@test "a missing program is an error that suggests near names" {
	fails 1 "no program has id 4000000000" prog profile 1 id 4000000000
	fails 1 "did you mean known_100?" prog show name knwon_100
	fails 1 "nothing is pinned at" prog show pinned "$PINS/nothing"
	fails 1 "is not a pin in bpffs" prog show pinned "$PACKET"
}

@test "with -j a failure is JSON too, whatever bytes it quotes" {
	gauge_status 1 -j prog show name $'a"\e[2J\xff'
	holds '(.error | contains("a\"\u001b[2J\ufffd")) and (.hint | length > 0)'
	[[ $stderr == *'a"\x1b[2J\xff'* ]]
	gauge_status 2 --nope -j
	holds 'has("error") and has("hint")'
}

@test "without privilege, the error says so" {
	cp "$(command -v bpfgauge)" "$OBJECTS/known.bpf.o" "$BATS_TEST_TMPDIR"
	cd "$BATS_TEST_TMPDIR"
	for words in "show" "profile 1 id 1" "load known.bpf.o $PINS/unprivileged"; do
		# shellcheck disable=SC2086
		run -1 setpriv --bounding-set=-all --inh-caps=-all ./bpfgauge prog $words
		[[ $output == Error:*"run it as root"* ]]
	done
}

@test "output to a full disk is a failure, and a closed pipe ends quietly" {
	run -1 sh -c 'bpfgauge prog show >/dev/full'
	[[ $output == *"No space left on device"* ]]
	run bash -c "trap '' PIPE; exec > >(:); wait \$!; bpfgauge prog show"
	[[ -z $output && $status == 141 ]]
}
