# The completion script, in bash.
# bats file_tags=host
load helpers

setup_file() {
	load_objects known objects maps
}

# Completes the last of the words, which are split as bash splits them. Gives a line in $output.
completes() {
	# shellcheck source=bash-completion/bpfgauge
	source "$BATS_TEST_DIRNAME/../../bash-completion/bpfgauge"
	COMP_WORDS=(bpfgauge "$@")
	COMP_CWORD=$#
	_bpfgauge
	output=" ${COMPREPLY[*]} "
	echo "$*: $output"
}

@test "objects, commands, options and keywords complete" {
	completes pr
	[[ $output == " prog " ]]
	completes -j p lo
	[[ $output == " load loadall " ]]
	completes prog --pre
	[[ $output == " --pretty " ]]
	completes prog profile 5 ""
	[[ $output == " all id name pinned tag " ]]
	completes prog profile id 1 method ""
	[[ $output == *" auto probe stats "* ]]
}

@test "metrics complete, and a keyword only once" {
	completes prog profile id 1 strict ""
	[[ $output == *" time "* && $output == *" method "* && $output != *" strict "* ]]
}

@test "the live ids, names and pins of programs and maps complete" {
	completes prog show id ""
	[[ $output == *" $(id_of prog "$PINS/empty") "* ]]
	completes prog profile name a_n
	[[ $output == " a_name_of_20_letters " ]]
	completes prog run pinned "$PINS/known_"
	[[ $output == *" $PINS/known_1000 "* ]]
	completes prog load a.o b map idx 0 name a_m
	[[ $output == " a_map_with_a_long_name " ]]
	completes prog load a.o b map idx 0 pinned "$PINS/"
	[[ $output == *" $PINS/maps/objects_rodata "* && $output != *empty* ]]
}

@test "a pin's name stays text" {
	cd "$BATS_TEST_TMPDIR"
	bpftool prog pin pinned "$PINS/empty" "$PINS/z \$(touch ran)"
	completes prog show pinned "$PINS/z"
	[[ $output == " $PINS/z"'\ \$\(touch\ ran\) ' && ! -e ran ]]
}

@test "a map's field and enum names complete" {
	map=(map update pinned "$MAPS/kinds" key 1 value)
	completes "${map[@]}" .l
	[[ $output == " .level= .limits. " ]]
	completes "${map[@]}" .u8 = 1 .limits.b
	[[ $output == " .limits.burst= " ]]
	completes "${map[@]}" .level =
	[[ $output == " BELOW LEVEL ABOVE " ]]
	completes "${map[@]}" .verdict = D
	[[ $output == " DROP " ]]
	completes map update pinned "$MAPS/by_name" key a value ""
	[[ $output == " PASS DROP " ]]
}
