//go:build hadoop

package endtoend

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"syscall"
	"testing"
)

const (
	compresses = "mapreduce.output.fileoutputformat.compress"
	snappy     = "org.apache.hadoop.io.compress.SnappyCodec"
)

func TestHadoopSiteSettingsChangeNoRow(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.write("t/dt=1/a.csv", "k,n\nObject,1\nb,2\n\nb,3\n")
	f.sh("mkdir t/dt=2")
	want := []string{"k\tn", "Object\t1", "b\t5"}
	sum := words("hadooprun aggregate t --by k --compute", "sum(n) as n")
	site := f.atOddSite(t, "mapred-site.xml", compresses, "true", compresses+".codec", snappy,
		"stream.map.input.ignoreKey", "false", "stream.map.output.field.separator", "b",
		"mapreduce.output.textoutputformat.separator", ";", "mapreduce.input.linerecordreader.line.maxlength", "5",
		"mapred.input.format.class", "org.apache.hadoop.mapred.lib.CombineTextInputFormat")
	r := site.run(sum...)
	sameOrder(t, "printed", lines(r.stdout), want)
	f.says(r, "2 rows", "empty lines skipped: 1", "running job_local")
	sameOrder(t, "pasted", lines(site.run("sh", "-c", site.run(append(sum, "--dry-run")...).stdout).stdout), want)

	// A folder is compressed as the site likes, and reads back where Hadoop is asked to read it.
	site.run(append(sum, "-o", "out")...)
	if !f.exists("out/part-00000.snappy") {
		t.Errorf("the site's codec is not used")
	}
	sameOrder(t, "read back", lines(site.run(words("hadooprun select out --where n>0")...).stdout), want)
	f.sh("cp out/part-00000.snappy plain.snappy")
	firstColumn := f.printed(words("hadooprun project plain.snappy --no-header --columns 1")...)
	sameOrder(t, "as a table", firstColumn, words("Object b"))

	insists := f.atOddSite(t, "mapred-site.xml", compresses, "true (final)", compresses+".codec", snappy)
	sameOrder(t, "final", insists.printed(words("hadooprun select t --where n>2")...), []string{"k\tn", "b\t3"})
}

func TestHadoopMappersRefuseToGuessUnderCombinedInput(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.write("a.csv", "1,x\n")
	f.write("b.csv", "1,y\n")
	job := words("hadooprun -D stream.map.input.ignoreKey=true -input a.csv,b.csv" +
		" -inputformat org.apache.hadoop.mapred.lib.CombineTextInputFormat")
	f.fails(append(job, "-output", "joined", "-mapper", "join-map --on 1 --tables a,b", "-reducer", "join-reduce"),
		"several files but names only one")
	f.run(append(job, "-output", "inverted", "-mapper", "invert-map", "-reducer", "invert-reduce")...)
	sameRows(t, "one table", f.parts("inverted"), []string{"x\t1", "y\t1"})
}

func TestHadoopScriptEndsWithItsJobsStatus(t *testing.T) {
	t.Parallel()
	f := withScratch(t)
	f.write("t.csv", "a,b\n"+strings.Repeat("1,2\n", 2000)+"3\n4,5\n")
	before := len(f.files("."))
	for _, more := range [][]string{nil, {"-o", "tmp/out"}} {
		script := f.run(append(words("hadooprun project ./t.csv --columns a --dry-run"), more...)...).stdout
		// The shell lives on, and an || does not turn the script's checks off.
		r := f.run("sh", "-c", strings.TrimSpace(script)+" || echo status $?")
		f.says(r, "line 2002")
		sameOrder(t, "stdout", lines(r.stdout), []string{"status 1"})
	}
	if f.exists("tmp/out/_SUCCESS") || len(f.files(".")) != before || len(f.files("tmp")) != 1 {
		t.Errorf("left behind: %q and %q", f.files("."), f.files("tmp"))
	}
}

func TestHadoopTakesTwentyThousandFilesInOneTask(t *testing.T) {
	t.Parallel()
	f, hadoop := newFolder(t), newSpy(t)
	want := []string{"id\tn"}
	for i := range 20_000 { // each with a header, and without a last line ending
		f.write(fmt.Sprintf("t/dt=%03d/%06d_0", i/100, i), fmt.Sprintf("\ufeffid,n\r\n%d,1", i))
		want = append(want, fmt.Sprintf("%d\t1", i))
	}
	f.write("u.csv", "id,n\n-1,2\n")
	r := f.run(append(words("hadooprun union t/*/* u.csv --all -o out"), hadoop.flags...)...)
	f.says(r, "20001 rows", "header lines skipped: 20001")
	hadoop.wantStarts(7)
	sameRows(t, "rows", f.parts("out"), append(slices.Clone(want[1:]), "-1\t2"))
	if f.exists("out/part-00002") {
		t.Error("want a task for each table")
	}
	f.write("t/dt=150/015000_0", "id,n\n"+strings.Repeat("1,1\n", 200)+"2\n3,3\n")
	f.fails(words("hadooprun select t --where n=1"), "t/dt=150/015000_0, line 202")

	// A script cannot pack them, but no word of it passes Linux's limit.
	for line := range strings.Lines(f.run(words("hadooprun union t/*/* u.csv --dry-run")...).stdout) {
		if strings.Contains(line, " jar ") && len(line) > 32<<10 {
			t.Errorf("the job's line has %d bytes", len(line))
		}
	}
}

func TestHadoopTakesLongListsFromFiles(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	deep := strings.Repeat(strings.Repeat("d", 200)+"/", 4)
	var want []string
	for i := range 30 {
		f.write(fmt.Sprintf("a/%s%d.csv", deep, i), fmt.Sprintf("id,a\n%d,1\n", i))
		f.write(fmt.Sprintf("b/%s, <%d> ${x}.csv", deep, i), fmt.Sprintf("id,b\n%d,2\n", i))
		want = append(want, fmt.Sprintf("%d\t2\t1", i))
	}
	for _, strategy := range words("shuffle broadcast") {
		join := words("hadooprun join --on id --dry-run --strategy "+strategy+" -o "+strategy,
			"b=b/"+deep+"*", "a=a/"+deep+"*")
		script := f.run(join...).stdout
		if !strings.Contains(script, " -conf ") {
			t.Fatalf("the lists are not long enough:\n%s", script)
		}
		f.feeding(script).run("sh")
		sameRows(t, strategy, f.parts(strategy), want)
	}
}

func TestHadoopSaysPlainlyThatALineIsTooLong(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.write("t.csv", "v,k\n"+strings.Repeat(strings.Repeat("v", 999)+",1\n", 60_000))
	invert := words("hadooprun invert t.csv --header -o out -D mapreduce.task.io.sort.mb=16")
	f.with("HADOOP_CLIENT_OPTS=-Xmx128m").fails(invert, "a line that is too long", "HADOOP_CLIENT_OPTS")
	if f.exists("out") {
		t.Error("the failed job left its folder")
	}
}

func TestHadoopInLocalModeLeavesNothingOnASignal(t *testing.T) {
	t.Parallel()
	f := withScratch(t)
	f.write("in", "1,2\n")
	cmd, log := f.startUntil("PipeMapRed exec", "hadooprun", "-input", "in", "-output", "out", "-mapper", "sleep 600",
		"-reducer", "invert-reduce")
	must(t, cmd.Process.Signal(syscall.SIGHUP))
	status := exitStatus(cmd)
	leftFiles := len(f.files("out")) > 0 || len(f.files(".")) != 3
	if status != 129 || leftFiles {
		t.Errorf("%v; left %q\n%s", cmd.ProcessState, f.files("."), log)
	}
	sameRows(t, "scratch", slices.Collect(maps.Keys(f.files("tmp"))), nil)
}
