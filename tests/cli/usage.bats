# The rules that hold for every command: words, options, help, errors and exit statuses.
# bats file_tags=host
# shellcheck disable=SC2154
load helpers

setup_file() {
	load_objects known
}

@test "version names ours and libbpf's, by command and by option" {
	gauge version
	[[ $output == "bpfgauge v"*"using libbpf v1."* ]]
	gauge -V -j
	holds '(.version | test("^[0-9]+\\.[0-9]+\\.[0-9]+$")) and .features.skeletons'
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

@test "help and -h explain an object or a command, with examples" {
	for words in help -h "prog help" "prog -h" "prog run help" "prog profile 5 id 1 help" "help prog"; do
		# shellcheck disable=SC2086
		gauge $words
		[[ $output == "Usage: bpfgauge "*"Examples:"* ]]
	done
	gauge prog profile -h
	[[ $output == *"[method auto|probe|stats"*"This machine can count:"*time* ]]
	gauge -j prog help
	[[ $output == null ]]
}

@test "wrong usage exits with 2, and names the cause and the next step" {
	fails 2 "unknown option '--nope'" --nope prog
	fails 2 "has no command 'profil3'"$'\nHint: did you mean profile?' prog profil3
	fails 2 "needs {PROG" prog profile 5
	fails 2 "expected an id after 'id'" prog show id
	fails 2 "not '4294967297'" prog show id 4294967297
	fails 2 "16 hexadecimal digits" prog show tag abc
	fails 2 "does not take 'extra'" prog show id 1 extra
	fails 2 "'duration' repeats" prog profile 1 id 1 duration 2
	fails 2 "expected a command after '--'" prog profile id 1 --
}

@test "a bad duration or metric is named" {
	fails 2 "the duration '-5' is negative" prog profile -5 id 1
	fails 2 "the duration '0' is zero" prog profile id 1 duration 0
	fails 2 "the duration '5x' is not a number" prog profile 5x id 1
	fails 2 "unknown metric 'cycels'"$'\nHint: did you mean cycles?' prog profile 1 id 1 cycels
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
