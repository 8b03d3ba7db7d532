#!/usr/bin/env bash
# Builds what is stale, then runs it. See README.md.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
bin=$root/.build/bin
export CGO_ENABLED=0

# compile FOLDER [PACKAGE...]
compile() { go -C "$root" build -trimpath -tags urfave_cli_no_docs -ldflags '-s -w' -o "$1/" "${@:2}"; }

build() {
	local stamp=$root/.build/stamp
	if [[ ! -e $stamp || -n $(find "$root"/{go.mod,run.sh,hadoop,internal,localrun,mappers,reducers} -newer "$stamp" -print -quit) ]]; then
		mkdir -p "$bin"
		touch "$stamp.$$"
		compile "$bin" ./...
		mv "$stamp.$$" "$stamp"
	fi
}

# Real Hadoop comes from Maven into a cache, unless HADOOP_HOME names an install.
hadoop_home() {
	if [[ -z ${HADOOP_HOME-} ]]; then
		export HADOOP_HOME=${XDG_CACHE_HOME:-$HOME/.cache}/relstream/hadoop
		"$root/hadoop/cluster/install.sh" "$HADOOP_HOME" >&2
	fi
}

# tagged_tests TAG NAMES [FLAG...]
tagged_tests() { exec go -C "$root" test ./internal/test/endtoend -count=1 -timeout 20m -tags "$1" -run "^Test$2" "${@:3}"; }

show() {
	printf '\n$ %s\n' "$1"
	(cd "$root/testdata/reference" && PATH=$bin:$PATH bash -o pipefail -c "$1")
}

# dist [FOLDER]: each archive runs on its own platform and can submit to Linux nodes of either kind.
dist() (
	mkdir -p "${1:-$root/.dist}"
	cd "${1:-$root/.dist}"
	version=$("$bin/localrun" --version | cut -d ' ' -f 2)
	for platform in linux_amd64 linux_arm64 darwin_arm64; do
		name=relstream-$version-${platform/_/-}
		rm -rf "$name"
		GOOS=${platform%_*} GOARCH=${platform#*_} compile "$PWD/$name/bin" ./...
		for nodes in linux_amd64 linux_arm64; do
			[[ $nodes = "$platform" ]] || GOOS=linux GOARCH=${nodes#*_} compile "$PWD/$name/bin/$nodes" ./mappers/... ./reducers/...
		done
		cp -R "$root"/{README.md,CHANGELOG.md,docs} "$name/"
		cp -R "$root/testdata/reference" "$name/examples"
		tar -czf "$name.tar.gz" "$name"
		rm -r "$name"
	done
	shasum -a 256 relstream-"$version"-*.tar.gz | tee SHA256SUMS
)

case ${1-} in
'')
	build
	show 'cat join/address.txt join/factory.txt | join-map | sort | join-reduce --header factory,city'
	show 'project-map 4 < students.txt'
	show 'invert-map < citations.txt | sort | invert-reduce'
	show "localrun join join/factory.txt join/address.txt --on last=1 --columns 'factory.\$1 as factory, address.\$2 as city'"
	;;
test) exec go -C "$root" test ./... -count=1 "${@:2}" ;;
test-hadoop)
	hadoop_home
	tagged_tests hadoop Hadoop "${@:2}"
	;;
test-duckdb) tagged_tests duckdb DuckDB "${@:2}" ;;
test-large) tagged_tests large Large "${@:2}" ;;
test-cluster) exec "$root/hadoop/cluster/cluster.sh" test "${@:2}" ;;
bench-cluster) exec "$root/hadoop/cluster/cluster.sh" bench "${@:2}" ;;
cluster) exec "$root/hadoop/cluster/cluster.sh" "${@:2}" ;;
lint)
	cd "$root"
	go vet -tags hadoop,cluster,duckdb,large,bench,stages ./...
	golangci-lint run
	git grep -lzE '^#!.*sh$' | xargs -0 shellcheck
	;;
bench)
	build
	if command -v mvn >/dev/null; then hadoop_home; fi
	PATH=$bin:$PATH exec go -C "$root" run -tags bench ./internal/test/bench "${@:2}"
	;;
dist)
	build
	dist "${@:2}"
	;;
hadooprun)
	build
	exec "$bin/hadooprun" "${@:2}"
	;;
*)
	build
	exec "$bin/localrun" "$@"
	;;
esac
