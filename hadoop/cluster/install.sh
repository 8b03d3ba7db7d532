#!/bin/sh
# Lays the pinned Apache jars out in the folder $1 as a Hadoop install. Needs Maven and Java 17.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
home=${1:?usage: install.sh FOLDER}
share=$home/share/hadoop
if ! cmp -s "$here/pom.xml" "$home/pom.xml"; then
	rm -rf "$share" "$home/classes.jsa"
	mkdir -p "$share/tools/lib"
	cp "$here/pom.xml" "$share/pom.xml" # Maven writes beside it
	mvn --batch-mode --quiet --file "$share/pom.xml" \
		org.apache.maven.plugins:maven-dependency-plugin:2.8:copy-dependencies -DoutputDirectory=common/lib
	mv "$share"/common/lib/hadoop-streaming-*.jar "$share/tools/lib/"
	mv "$share/pom.xml" "$home/pom.xml"
fi
cp -R "$here/bin" "$here/etc" "$home/"
if [ ! -e "$home/classes.jsa" ]; then
	# One small job records the classes that it loads, which halves the start of all later ones.
	rm -rf "$home/first-job"
	HADOOP_CONF_DIR=$home/etc/local HADOOP_OPTS="-XX:+UseSerialGC -XX:ArchiveClassesAtExit=$home/classes.jsa" "$home/bin/hadoop" \
		jar "$share"/tools/lib/*.jar -input "$home/pom.xml" -output "$home/first-job" -mapper cat -reducer cat >"$home/first-job.log" 2>&1
fi
