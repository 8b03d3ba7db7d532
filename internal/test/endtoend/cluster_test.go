//go:build cluster

package endtoend

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// These tests run inside the pseudo-cluster's container, on HDFS and YARN.

// onHDFS is a local folder with a twin on HDFS, at the same path.
type onHDFS struct{ folder }

// upload copies a folder to HDFS.
func upload(t *testing.T, f folder) onHDFS {
	t.Parallel()
	f.with("LC_ALL=C.UTF-8").sh(`hadoop fs -mkdir -p "$(dirname "$PWD")" && hadoop fs -put "$PWD" "$PWD"`)
	return onHDFS{f}
}

func (h onHDFS) download(name string) { h.run("hadoop", "fs", "-get", h.at(name), name) }

func TestClusterRunsTheLiteralReferenceJoin(t *testing.T) {
	h, j := upload(t, copyOf(t, "reference")), referenceJobs[0]
	r := h.run(slices.Concat(
		streamingJar(t),
		[]string{"-files", j.files(), "-input", h.at("join"), "-output", h.at("out")},
		words("-mapper join-map -reducer join-reduce"),
	)...)
	h.says(r, "application_")
	h.download("out")
	sameRows(t, "rows", h.parts("out"), j.want)
}

func TestClusterRunsEveryVerb(t *testing.T) {
	t.Parallel()
	// Relative paths are in the home folder on HDFS. The folder in which hadooprun runs is empty.
	f := patents(t)
	f.sh("hadoop fs -put * .")
	for _, c := range verbCases {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			f, out := f, "out-"+c.name
			f.t = t
			r := newFolder(t).run(c.command("hadooprun", out, "--queue", "adhoc", "-D", "mapreduce.job.maps=3")...)
			f.says(r, "application_", "header lines skipped: ")
			headers := strings.Count(strings.Join(c.args, " "), ".csv") + 1
			if !strings.Contains(r.stderr, fmt.Sprintf("header lines skipped: %d", headers)) {
				t.Errorf("want each header dropped once: %v", r)
			}
			f.run("hadoop", "fs", "-get", out, out)
			c.compare(f, out)
		})
	}
}

func TestClusterRetriesKilledTasks(t *testing.T) {
	f := patents(t)
	// The first attempt of task 0 does part of its work and then kills the JVM that runs it.
	f.write("dying.sh", `case $mapreduce_task_attempt_id in
*_000000_0) head -n 1500 | "./$1"; kill -9 $PPID ;;
*) exec "./$1" ;;
esac`)
	h := upload(t, f)
	r := h.run(append(streamingJar(t),
		"-D", "mapreduce.job.reduce.slowstart.completedmaps=1",
		"-files", "dying.sh,"+referenceJobs[2].files(),
		"-input", h.at("cite75_99.txt"),
		"-output", h.at("out"),
		"-mapper", "dying.sh invert-map",
		"-reducer", "dying.sh invert-reduce",
		"-numReduceTasks", "2",
	)...)
	h.says(r, "Failed map tasks=1", "Failed reduce tasks=1", "number of splits:2")
	h.download("out")
	sameRows(t, "rows", h.parts("out"), lines(h.run(words("localrun invert cite75_99.txt")...).stdout)[1:])
}

func TestClusterShowsTheMappersOwnMessage(t *testing.T) {
	f := newFolder(t)
	f.write("t.csv", "a,b\n1,2\n3\n4,5\n6,7\n")
	h := upload(t, f)
	project := words("hadooprun project --columns a -D mapreduce.map.maxattempts=1", h.at("t.csv"), "-o", h.at("out"))
	h.fails(project, "query-map: hdfs://", "t.csv, line 3: the row has 1 field")
	h.fails(words("hadoop fs -ls", h.at("out")), "No such file")
}

func TestClusterTakesLocalTablesAndPrintsRows(t *testing.T) {
	f := newFolder(t)
	f.write("城市, ${x}/a b.csv", "id,city\n1,北京\n2,Xian\n")
	h := upload(t, f)
	join := words("hadooprun join -", "hdfs://"+h.at("城市, ${x}"), "--on", "id", "--strategy", "shuffle")
	r := h.feeding("name,id\nAcme,1\nBolt,3\n").run(join...)
	sameOrder(t, "rows", lines(r.stdout), []string{"id\tname\tcity", "1\tAcme\t北京"})
}

// What the contract says of YARN, held against localrun.
func TestClusterAndLocalrunGiveTasksTheSameSurroundings(t *testing.T) {
	f := newFolder(t)
	f.write("in", strings.Repeat("0123456789\n", 10))
	f.write("side/data", "unpacked\n")
	f.sh("tar -C side -czf side.tgz data && tar -C side -cf side.tar data && echo data > plain && chmod 644 plain")
	f.write("look.sh", `#!/bin/sh
bytes=$mapreduce_map_input_start+$mapreduce_map_input_length
echo "split $mapreduce_task_partition of $mapreduce_job_maps: $bytes, $(wc -l) lines"
[ -e mark ] || [ -e in ] || echo "a folder of its own"
touch mark
echo "caller's variable: ${CALLERS-unset}, through a property: $my_reference"
echo "mapreduce.map.env: $A $B $C, timeout $mapreduce_task_timeout"
echo "archives: $(cat tgz/data) $(cat side.tar/data), shipped file: $(stat -L -c %A plain | cut -c 1-4)"
[ "$TMPDIR" = "$PWD/tmp" ] && echo "TMPDIR is in the folder"
echo "only for the log" >&2
echo "reporter:counter:callers,$my_callers,1" >&2`)
	h := upload(t, f.with("CALLERS=set"))
	job := func(in, out string) []string {
		return words(`
			-D mapreduce.job.maps=3
			-D mapreduce.map.env=A=1,B=2
			-D mapreduce.map.env.C=3
			-D my.reference=${env.A:-unset}
			-D my.callers=${env.CALLERS:-unset}
			-files look.sh,plain
			-archives side.tgz#tgz,side.tar
			-mapper look.sh -reducer NONE`,
			"-input", in, "-output", out)
	}
	r := h.run(append(streamingJar(t), job(h.at("in"), h.at("yarn"))...)...)
	if strings.Contains(r.stderr, "only for the log") {
		t.Error("a task's stderr reached the client")
	}
	h.download("yarn")
	// Here localrun keeps to local mode, and says so.
	h.says(r, "\tcallers\n\t\tunset=3\n")
	local := h.run(words("localrun", job("in", "local")...)...)
	h.says(local, "my.callers takes CALLERS from your environment")
	if len(h.parts("yarn")) < 15 {
		t.Fatalf("%q", h.parts("yarn"))
	}
	sameOrder(t, "surroundings", h.parts("local"), h.parts("yarn"))
}

func TestClusterEndsASilentTaskAndTriesFourTimes(t *testing.T) {
	h := upload(t, copyOf(t, "reference"))
	h.write("task.sh", `case $mapreduce_task_attempt_id in
*_0) sleep 600 ;;
*_[12]) exit 1 ;;
esac
echo $mapreduce_map_maxattempts attempts
cat >/dev/null`)
	job := words(`
		-D mapreduce.task.timeout=20000
		-D mapreduce.task.timeout.check-interval-ms=500
		-D mapreduce.map.speculative=false
		-D mapreduce.task.exit.timeout.check-interval-ms=500
		-D mapreduce.job.maps=1
		-files task.sh -mapper task.sh -reducer NONE`,
		"-input", h.at("students.txt"), "-output", h.at("out"))
	r := h.run(append(streamingJar(t), job...)...)
	h.says(r, "timeout", "Failed map tasks=3")
	h.download("out")
	sameOrder(t, "rows", h.parts("out"), []string{"4 attempts\t"})
}
