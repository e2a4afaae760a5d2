# Help, the version and wrong usage, which need no privilege.
# bats file_tags=user
# shellcheck disable=SC2154
load helpers

@test "version names ours and libbpf's, by command and by option" {
	gauge version
	[[ $output == "bpfgauge v"*"using libbpf v1."* ]]
	gauge -V -j
	holds '(.version | test("^[0-9]+\\.[0-9]+\\.[0-9]+$")) and .features.skeletons'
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

@test "a suggestion is never a command that changes something" {
	fails 2 "has no command 'pap'" map pap
	[[ $stderr != *pop* ]]
	for words in "map delte" "map claer" "prog loadal1" "link detcah" "recrod"; do
		# shellcheck disable=SC2086
		fails 2 "has no command" $words
		[[ $stderr != *"did you mean"* ]]
	done
	fails 2 "did you mean dump?" map dupm
}

@test "the tests' own 'holds' fails on no output, on an empty list, and on any false document" {
	while IFS='|' read -r output expression; do
		run ! holds "$expression"
	done <<-'EOF'
		|true
		[]|all(. > 0)
		[]|all(.[]; . > 0)
		[1, 0]|all(. > 0)
		0 1|. > 0
		[]|.[]
		[{}]|row("time").value == null
	EOF
	output='[1, 2]' holds 'all(. > 0)'
}
