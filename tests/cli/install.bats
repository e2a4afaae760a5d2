# make install and make dist, each from a clone that is then removed.
# bats file_tags=release
load helpers

TOP=$BATS_TEST_DIRNAME/../..

setup_file() {
	load_objects known
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	clone_tree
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
	flags=(-s -C clone PREFIX=/opt/gauge DESTDIR="$PWD/a root" CFLAGS='-O0 -Werror' HARDENING=-fPIE NCURSES= LIBPFM= LIBPCAP= CAPSTONE= LIBDW=)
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

@test "make dist gathers a hardened package that lintian accepts, and static files, and they work" {
	make -s -j"$(nproc)" -C clone dist >log 2>&1 || { tail -n 30 log && false; }
	mv clone/build/dist .
	rm -rf clone
	(cd dist && sha256sum --check --strict SHA256SUMS)
	version=$(dpkg-deb -f dist/bpfgauge_*.deb Version)
	[[ $(wc -l <dist/SHA256SUMS) == 5 ]]
	tar -tzf "dist/bpfgauge-$version-man.tar.gz" | grep -x man/bpfgauge-prog.8
	bash -n dist/bpfgauge.bash-completion
	for guest in x86-6.1:amd64 arm64-6.1:arm64; do
		file=bpfgauge-$version-linux-${guest#*:}
		output=$("$TOP/tests/vm/run" "${guest%:*}" --copy "dist/$file" --copy "$OBJECTS/known.bpf.o" --copy "$PACKET" -- "
			mkdir proc sys && mount -t proc proc proc && mount --rbind /sys sys && chroot . /$file prog loadall known.bpf.o /sys/fs/bpf/k &&
			chroot . /$file -j prog profile name known_100 time method probe -- /$file prog run name known_100 data_in packet repeat 1000")
		holds '.[0] | .run_cnt == 1000 and .method == "probe"'
	done
	lintian --allow-root --fail-on error,warning dist/bpfgauge_*.deb
	dpkg-deb -x dist/bpfgauge_*.deb root
	works "$PWD/root/usr"
	gauge -j version
	holds ".version == \"$version\" and (.features | keys) == [\"capstone\", \"libdw\", \"libmnl\", \"libpcap\", \"libpfm\", \"ncurses\", \"skeletons\"]"
	for binary in root/usr/sbin/bpfgauge "$TOP/build/bpfgauge"; do
		facts=$(readelf -W --dynamic --segments --dyn-syms "$binary")
		[[ $facts == *"FLAGS_1"*" NOW PIE"* && $facts == *GNU_RELRO* && $facts == *__stack_chk_fail* && $facts == *printf_chk* ]]
	done
}

@test "a missing tool or library is named before anything is compiled" {
	run -2 make -C clone CLANG=no-such-clang
	[[ $output == *"Missing: no-such-clang. Install"* && $output != *" -c -o "* ]]
	run -2 env PKG_CONFIG_LIBDIR=/nowhere make -C clone
	[[ $output == *"Missing: libbpf>=1.1, libelf, zlib, json-c."* && $output != *" -c -o "* ]]
	# With no apt, the demo installs nothing, and names what it lacks.
	mkdir bin
	for tool in awk dirname find grep make sed sh; do
		ln -s "$(type -P $tool)" bin
	done
	run -2 env PATH="$PWD/bin" make -C clone demo
	[[ $output == *"Missing: cc, clang, "*"pkg-config, "*"unshare."* ]]
}
