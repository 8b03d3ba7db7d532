#!/usr/bin/env bash
# Runs a command with a private Docker engine and a base image made from the
# machine's own package mirror, for machines that have no engine and no registry.
set -euo pipefail
state=${XDG_CACHE_HOME:-$HOME/.cache}/relstream/docker # images are kept between runs
run=$(mktemp -d)
mkdir -p "$state"
export DOCKER_HOST=unix://$run/socket DOCKER_BUILDKIT=0
export RELSTREAM_BASE_IMAGE=relstream-base RELSTREAM_BUILD_NETWORK=host

dockerd -H "$DOCKER_HOST" --data-root "$state" --exec-root "$run/exec" --pidfile "$run/pid" \
	--bridge=none --iptables=false --ip-forward=false --ip-masq=false >"$run/log" 2>&1 &
engine=$!
trap 'kill "$engine"; wait "$engine" || true; umount --quiet "$run/exec/netns/default" || true; rm -rf "$run"' EXIT
for _ in $(seq 60); do
	if docker info >/dev/null 2>&1; then break; fi
	sleep 1
done
docker info >/dev/null || { cat "$run/log" >&2 && exit 1; }

if ! docker image inspect "$RELSTREAM_BASE_IMAGE" >/dev/null 2>&1; then
	# shellcheck disable=SC2016 # apt expands the format
	mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Codename: bookworm' | sed -n 1p)
	debootstrap --variant=minbase --include=ca-certificates bookworm "$run/base" "$mirror" >"$run/debootstrap.log"
	# The image must trust what this machine trusts, or Maven cannot reach its mirror.
	cp -R /usr/local/share/ca-certificates "$run/base/usr/local/share/"
	chroot "$run/base" update-ca-certificates >/dev/null
	tar -C "$run/base" -c . | docker import - "$RELSTREAM_BASE_IMAGE"
fi
"$@"
