# make install and make deb, each from a clone that is then removed.
# bats file_tags=host
load helpers

TOP=$BATS_TEST_DIRNAME/../..

setup_file() {
	load_objects known
}

# A clone of the tree as it is now, committed or not.
setup() {
	cd "$BATS_TEST_TMPDIR" || return
	git init -q --bare origin
	git --git-dir=origin --work-tree="$TOP" add -A
	git --git-dir=origin --work-tree="$TOP" -c user.name=test -c user.email=test@localhost commit -qm Test
	git clone -q "file://$PWD/origin" clone
	unset MAKEFLAGS MAKELEVEL
}

# works PREFIX: what is installed there profiles a program, and runs an example.
works() {
	PATH=$1/sbin:$PATH
	[[ $(type -P bpfgauge) == "$1"/* ]]
	profile_runs known_1000 1000 time
	holds '.[0].run_cnt == 1000 and .[0].per_run > 0'
	gauge record -e "$1/share/doc/bpfgauge/examples/record/count_close.c/var:only_fd=4242/" workload close 5
	[[ $output == "sum: 100000005" ]]
}

@test "make install honours PREFIX and DESTDIR, builds without the optional libraries, and uninstall undoes it" {
	flags=(-s -C clone PREFIX=/opt/gauge DESTDIR="$PWD/a root" CFLAGS='-O0 -Werror' HARDENING=-fPIE NCURSES= LIBPFM= LIBPCAP= CAPSTONE=)
	make -j"$(nproc)" "${flags[@]}" install
	cp -a "a root" kept
	make "${flags[@]}" uninstall
	[[ -z $(find "a root" -type f) ]]
	rm -rf clone
	prefix=$PWD/kept/opt/gauge
	ls "$prefix"/{share/man/man8/bpfgauge-net.8,share/bash-completion/completions/bpfgauge,include/bpfgauge/hooks.h}
	grep ^ExecStart=/opt/gauge/sbin/bpfgauge "$prefix/lib/systemd/system/bpfgauge-export.service"
	works "$prefix"
	gauge version
	[[ $output == *$'\nfeatures: skeletons' ]]
	fails 1 "needs the library capstone" prog dump jited pinned "$PINS/empty"
}

@test "make deb builds a hardened package that lintian accepts, and that works" {
	make -s -C clone deb >log 2>&1 || { tail -n 30 log && false; }
	lintian --allow-root --fail-on error,warning clone/build/bpfgauge_*.deb
	dpkg-deb -x clone/build/bpfgauge_*.deb root
	version=$(dpkg-deb -f clone/build/bpfgauge_*.deb Version)
	rm -rf clone
	works "$PWD/root/usr"
	gauge -j version
	holds ".version == \"$version\" and (.features | keys) == [\"capstone\", \"libmnl\", \"libpcap\", \"libpfm\", \"ncurses\", \"skeletons\"]"
	for binary in root/usr/sbin/bpfgauge "$TOP/build/bpfgauge"; do
		facts=$(readelf -W --dynamic --segments --dyn-syms "$binary")
		[[ $facts == *"FLAGS_1"*" NOW PIE"* && $facts == *GNU_RELRO* && $facts == *__stack_chk_fail* && $facts == *printf_chk* ]]
	done
}
