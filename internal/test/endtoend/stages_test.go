package endtoend

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
)

// rankBin has runners with the verb rank, whose plan is three stages: a join, an aggregate and a sort.
var (
	rankBin   = os.Getenv("RELSTREAM_RANK_BIN")
	buildRank = sync.OnceFunc(func() {
		if rankBin == "" {
			rankBin = build("rank", "stages", "./localrun", "./hadoop/hadooprun")
		}
	})
)

// A ranking is a folder with two tables, and a runner for rank in its subfolder bin.
type ranking struct {
	folder
	runner string
}

func newRanking(f folder, runner string) ranking {
	buildRank()
	f.sh("mkdir -p bin tmp && cp '" + rankBin + "/" + runner + "' bin/")
	// The names are what a careless passage between stages would change: \N, a tab, a line break, a byte order mark.
	f.write("shops.csv", "shop,name\n1,C:\\new\n2,\"a\tb\"\n3,\"two\nlines\"\n4,\ufeffmarked\n5,\n6,x\\N\n7,unsold\n")
	var sales strings.Builder
	sales.WriteString("shop,price,note\n")
	for i := range 600 {
		fmt.Fprintf(&sales, "%d,0.%d0,\n", i%6+1, i%6+1)
	}
	f.write("sales.csv", sales.String()+"9,1.00,no such shop\n")
	return ranking{f.with("TMPDIR=" + f.at("tmp")), f.at("bin/" + runner)}
}

func (r ranking) rank(more ...string) []string {
	return append([]string{
		r.runner, "rank", "./sales.csv", "./shops.csv", "--on", "shop", "--by", "name", "--compute",
		"sum(price) as total, length(min(name)) as size, min(note) as none, min(concat(note)) as empty",
	}, more...)
}

const rankedHeader = "name\ttotal\tsize\tnone\tempty"

// ranked are the rows by total, in which each shop has 100 sales at a tenth of its number.
var ranked = []string{
	"C:\\new\t10.00\t6\t\t", "a\\tb\t20.00\t3\t\t", "two\\nlines\t30.00\t9\t\t", "\ufeffmarked\t40.00\t7\t\t",
	"\t50.00\t\t\t", "x\\N\t60.00\t3\t\t",
}

// byTotalIfExact sorts by total only if null and empty text have stayed apart.
const byTotalIfExact = "case when none is null and empty is not null then total else -total end"

func (r ranking) checkRows(flags ...string) result {
	r.t.Helper()
	result := r.run(r.rank(append(flags, "--order", byTotalIfExact)...)...)
	sameOrder(r.t, fmt.Sprint(flags), lines(result.stdout), append([]string{rankedHeader}, ranked...))
	r.checkNothingIsLeftHere()
	return result
}

func (r ranking) checkNothingIsLeftHere() {
	r.t.Helper()
	if left := r.files("tmp"); len(left) > 0 {
		r.t.Errorf("scratch files: %q", left)
	}
	if left := r.files("."); len(left) != len(words("bin tmp sales.csv shops.csv")) {
		r.t.Errorf("left in the working folder: %.60q", left)
	}
}

// stopInSecondStage sends the runner a signal while a reducer of that stage is at work. It returns the runner's stderr.
func (r ranking) stopInSecondStage(signal syscall.Signal) string {
	r.t.Helper()
	r.write("bin/query-reduce", fmt.Sprintf(`#!/bin/sh
grep -q 'stage 2 of 3' "${1#--stage=}" || exec '%s/query-reduce' "$@"
echo $$ > '%[2]s.new' && mv '%[2]s.new' '%[2]s'
exec sleep 600`, bin, r.at("bin/pid")))
	var stderr strings.Builder
	cmd := r.command(context.Background(), r.rank("--order", "total", "-o", "out")...)
	cmd.Stderr = &stderr
	must(r.t, cmd.Start())
	eventually(r.t, "the second stage", func() bool { return r.exists("bin/pid") })
	must(r.t, cmd.Process.Signal(signal))
	if exitStatus(cmd) != 128+int(signal) || strings.Contains(stderr.String(), "stage 3") {
		r.t.Fatalf("%v\n%s", cmd.ProcessState, &stderr)
	}
	pid := strings.TrimSpace(r.read("bin/pid"))
	eventually(r.t, "the reducer's end", func() bool { return !isRunning(pid) })
	r.checkNothingIsLeftHere()
	return stderr.String()
}

func TestStagesKeepValuesExact(t *testing.T) {
	r := newRanking(newFolder(t), "localrun")
	r.says(r.checkRows(), "stage 1 of 3", "stage 2 of 3", "stage 3 of 3", "6 rows")
	r.says(r.checkRows("--strategy", "broadcast"), "stage 2 of 2")
	r.checkRows("--reducers", "20", "-D", "fs.local.block.size=100")
	r.checkRows("--reducers", "3", "--memory", "64M", "--strategy", "broadcast")
	top := r.printed(r.rank("--order", "total desc", "--limit", "2")...)
	sameOrder(t, "--limit", top, []string{rankedHeader, ranked[5], ranked[4]})
}

func TestStagesRunFromAPastedDryRun(t *testing.T) {
	r := newRanking(newFolder(t), "localrun")
	script := r.run(r.rank("--order", byTotalIfExact, "--reducers", "3", "--dry-run")...).stdout
	sameOrder(t, "rows", lines(r.feeding(script).run("sh").stdout), append([]string{rankedHeader}, ranked...))
	r.checkNothingIsLeftHere()
}

func TestStagesAreExplainedAndNotRun(t *testing.T) {
	r := newRanking(newFolder(t), "localrun")
	text := r.printed(r.rank("--order", "total", "--explain", "-o", "out")...)
	titles := slices.DeleteFunc(text, func(line string) bool { return strings.HasPrefix(line, " ") })
	sameOrder(t, "titles", titles, []string{"stage 1", "stage 2", "stage 3"})
	r.checkNothingIsLeftHere()
}

func TestAFailedStageLeavesNothing(t *testing.T) {
	r := newRanking(newFolder(t), "localrun")
	r.write("sales.csv", r.read("sales.csv")+"1,free,\n")
	failed := r.fails(r.rank("--order", "total", "-o", "out"), "stage 2 of 3", `"free", which is not a number`)
	if strings.Contains(failed.stderr, "stage 3") {
		t.Errorf("%v", failed)
	}
	r.checkNothingIsLeftHere()
}

func TestStagesStoppedInTheSecondLeaveNothing(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		newRanking(newFolder(t), "localrun").stopInSecondStage(signal)
	}
}
