#!/usr/bin/env bash
# Runs the pseudo-cluster in Docker: up [--publish], down, test [test flags], or bench [its flags].
# RELSTREAM_BASE_IMAGE replaces the base image; RELSTREAM_BUILD_NETWORK is the network for building it.
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
root=$here/../..
image=relstream-hadoop
name=relstream-hadoop

start() {
	docker build --quiet --tag "$image" ${RELSTREAM_BASE_IMAGE:+--build-arg "BASE=$RELSTREAM_BASE_IMAGE"} \
		${RELSTREAM_BUILD_NETWORK:+--network "$RELSTREAM_BUILD_NETWORK"} "$here"
	docker run --detach --init --name "$name" --hostname localhost "$@" "$image"
	export CGO_ENABLED=0 GOOS=linux
	GOARCH=$(docker image inspect --format '{{.Architecture}}' "$image") && export GOARCH
	go -C "$root" build -o "$work/relstream/bin/" ./...
	cp -R "$root/testdata" "$work/relstream/"
}

finish_starting() {
	docker cp "$work/relstream" "$name:/opt/"
	while state=$(docker inspect --format '{{.State.Status}} {{.State.Health.Status}}' "$name") && [[ $state = 'running starting' ]]; do
		sleep 1
	done
	[[ $state = 'running healthy' ]] && return
	echo "the cluster did not start: $state" >&2
	docker logs "$name" >&2
	return 1
}

# start_private starts a cluster that goes when this script ends.
start_private() {
	name=$name-test-$$
	trap 'docker rm --force --volumes "$name" >/dev/null; rm -rf "$work"' EXIT
	trap 'exit 130' INT TERM
	start --network none
}

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
case ${1-} in
up)
	# YARN runs commands for anyone who can reach it.
	if [[ ${2-} = --publish ]]; then
		start --env WEB_ADDRESS=0.0.0.0 --publish 127.0.0.1:8088:8088
	else
		start --network none
	fi
	finish_starting
	echo "The cluster is up. Try: docker exec -it --workdir /opt/relstream/testdata/reference $name hadooprun invert citations.txt"
	;;
down) docker rm --force --volumes "$name" ;;
test)
	start_private
	go -C "$root" test -c -tags cluster -o "$work/relstream/internal/test/endtoend/tests" ./internal/test/endtoend
	go -C "$root" build -tags stages -o "$work/relstream/rank/" ./localrun ./hadoop/hadooprun
	env -u GOOS -u GOARCH "$root/run.sh" dist "$work/dist" >/dev/null
	mv "$work"/dist/*-linux-"$GOARCH".tar.gz "$work/relstream/release.tar.gz"
	data=${RELSTREAM_DATA:-$root/../shared/data}
	[[ ! -d $data ]] || { cp -R "$data" "$work/relstream/data" && chmod -R u+w "$work"; }
	finish_starting
	docker exec --env CI --env RELSTREAM_BIN=/opt/relstream/bin --env RELSTREAM_DATA=/opt/relstream/data \
		--env RELSTREAM_ARCHIVE=/opt/relstream/release.tar.gz --env RELSTREAM_RANK_BIN=/opt/relstream/rank \
		--workdir /opt/relstream/internal/test/endtoend "$name" ./tests -test.v -test.timeout 25m -test.run '^TestCluster' "${@:2}"
	;;
bench)
	start_private
	go -C "$root" build -tags bench -o "$work/relstream/bench" ./internal/test/bench
	finish_starting
	docker exec "$name" /opt/relstream/bench --cluster "${@:2}"
	;;
*)
	echo "usage: run.sh cluster up [--publish] | down" >&2
	exit 2
	;;
esac
