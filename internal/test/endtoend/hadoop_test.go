//go:build hadoop

package endtoend

import (
	"slices"
	"strings"
	"testing"
)

func TestHadoopGivesTheRecordedCases(t *testing.T) { runCases(t, streamingJar(t)...) }

func TestHadoopRunsTheReferenceJobs(t *testing.T) {
	for _, j := range referenceJobs {
		t.Run(j.name, func(t *testing.T) {
			t.Parallel()
			f := copyOf(t, "reference")
			args, want := j.bare("out", 3)
			f.run(slices.Concat(streamingJar(t), []string{"-files", j.files()}, args)...)
			sameRows(t, "bare", f.parts("out"), want)
			j.checkVerb(f, "hadooprun")
		})
	}
}

func TestHadoopRunsEveryVerb(t *testing.T) {
	for _, c := range verbCases {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			f := patents(t)
			settings := words("-D fs.local.block.size=60000 -D mapreduce.local.map.tasks.maximum=2")
			f.run(c.command("hadooprun", "out", settings...)...)
			c.compare(f, "out")
		})
	}
}

func TestHadoopTakesAPastedDryRun(t *testing.T) {
	t.Parallel()
	f, c := patents(t), verbCases[3]
	const out = "o, [1]"
	f.run("sh", "-c", f.run(c.command("hadooprun", out, "--dry-run")...).stdout)
	c.compare(f, out)
	piped := f.feeding("k,v\na,1\nb,1\n").run(words("hadooprun invert - --dry-run")...).stdout
	sameOrder(t, "stdin", lines(f.feeding("k,v\na,1\nb,1\n").run("sh", "-c", piped).stdout), []string{"v\tk", "1\ta,b"})
}

func TestHadoopReadsAwkwardFileNames(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	const left, right = `it's, "a" ${x} [1]*.csv`, "dt=2024/中文 {b}.csv"
	f.write(left, "id,a\n1,x\n2,y\n")
	f.write(right, "id,b\n1,z\n")
	for _, strategy := range []string{"shuffle", "broadcast"} {
		out := "o, ${x} [" + strategy + "]"
		f.run("hadooprun", "join", "l="+left, right, "--on", "id", "--strategy", strategy, "-o", out)
		sameRows(t, strategy, f.parts(out), []string{"1\tx\tz"})
		sameOrder(t, "_header", lines(f.read(out+"/_header")), []string{"id\ta\tb"})
	}
}

func TestHadoopKeepsInputOrderOnStdout(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.write("in/a.csv", "n\n1\n")
	f.write("in/b.csv", "n\n2\n3\n4\n5\n6\n7\n8\n9\n10\n")
	r := f.run(words("hadooprun select in --where n>0 -D fs.local.block.size=9")...)
	sameOrder(t, "rows", lines(r.stdout), words("n 1 2 3 4 5 6 7 8 9 10"))
	f.says(r, "10 rows")
	if left := f.files("."); len(left) != 1 {
		t.Errorf("left behind: %q", left)
	}
}

func TestHadoopGivesOneRowForNoInput(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.write("empty.csv", "")
	f.run(words("hadooprun aggregate empty.csv --reducers 3 -o out --compute count(*),sum(x)")...)
	sameRows(t, "row", f.parts("out"), []string{"0\t"})
	// The next verb reads the folder with its names.
	sameOrder(t, "chained", f.printed("hadooprun", "project", "out", "--columns", "count(*) as n"), words("n 0"))
}

func TestHadoopFailures(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.write("t.csv", "a,b\n1,2\n3\n4,5\n6,7\n8\n9,0\n")
	f.write("kept/data", "mine")
	f.fails(words("hadooprun project t.csv --columns a -o out"), "t.csv, line 3", "1 field")
	tolerant := words("hadooprun project t.csv --columns a -o over --max-bad-rows 1 -D fs.local.block.size=11")
	f.fails(tolerant, "2 bad rows")
	f.fails(words("localrun project over --columns a"), "no _SUCCESS")
	f.fails(words("hadooprun project t.csv --columns a -o kept"), "already exists")
	if f.exists("out") || f.read("kept/data") != "mine" {
		t.Error("a failed job left or changed a folder")
	}
}

func TestHadoopReadsQuotedLineBreaksAndUTF16(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.write("t.csv", "id,note\n"+strings.Repeat("1,plain\n", 1200)+"2,\""+strings.Repeat("a,b\r\n", 2000)+"\"\n")
	r := f.run(words("hadooprun select t.csv --where id=2 --columns length(note) -D fs.local.block.size=8000")...)
	sameOrder(t, "quoted", lines(r.stdout), []string{"length(note)", "8000"})
	f.says(r, "running again")
	f.write("wide.txt", utf16LE("id\tcity\r\n1\t北京\r\n"))
	sameOrder(t, "UTF-16", f.printed(words("hadooprun project wide.txt --columns city")...), words("city 北京"))
}

func TestHadoopKeepsValuesThroughTheShuffleAndAFolder(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.write("t.csv", "k;price;note\n"+strings.Repeat("1;0,5;x\n", 1200)+"1.0;1.000,5;\"a\tb\"\n01;NA;C:\\new\n")
	r := f.run("hadooprun", "aggregate", "t.csv", "--by", "k", "--compute", "sum(price) as s, min(note) as note",
		"--reducers", "2", "-o", "out")
	f.says(r, "running again") // the tab and the backslash come after the first rows
	sameRows(t, "parts", f.parts("out"), []string{"1\t1600.5\ta\\tb", "01\t\tC:\\\\new"})
	sameRows(t, "read back", f.printed("hadooprun", "project", "out", "--columns", "length(note) as n"), words("n 3 6"))
}

func TestHadoopFindsALateColumnAndAFooter(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.write("t.csv", "id,kind,\n"+strings.Repeat("1,x,\n", 3000)+"2,y,late\n\nSource: a count of the shelves\n")
	r := f.run(words("hadooprun select t.csv --where id>1")...)
	sameOrder(t, "rows", lines(r.stdout)[1:], []string{"2\ty\tlate"})
	f.says(r, "running again", "footer lines skipped: 1")
}

// The input is cut after it was listed, just before the real hadoop command starts the job.
func TestHadoopJobFailsIfItsInputIsTruncated(t *testing.T) {
	t.Parallel()
	f, hadoop := newFolder(t), streamingJar(t)
	f.write("t.csv", clean)
	f.write("cutter", "#!/bin/sh\n[ $1 != jar ] || echo id,name,score > t.csv\nexec '"+hadoop[0]+"' \"$@\"\n")
	project := words("hadooprun project t.csv --columns id -o out",
		"--hadoop", f.at("cutter"), "--streaming-jar", hadoop[2])
	f.fails(project, "t.csv was truncated")
	if f.exists("out/_SUCCESS") {
		t.Error("the output looks complete")
	}
}

func TestHadoopIsGivenRawArguments(t *testing.T) {
	t.Parallel()
	f, j := copyOf(t, "reference"), referenceJobs[0]
	args, want := j.bare("out", 2)
	f.run(append([]string{"hadooprun"}, args...)...)
	sameRows(t, "rows", f.parts("out"), want)
	if r := f.fails(append([]string{"hadooprun"}, args...), "already exists"); r.status != 5 {
		t.Errorf("want Hadoop's status: %v", r)
	}
}
