//go:build large

package endtoend

import (
	"bufio"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"relstream/internal/test/footprint"
)

func (f folder) generate(name string, write func(io.Writer)) {
	file, err := os.Create(f.at(name))
	must(f.t, err)
	out := bufio.NewWriter(file)
	write(out)
	must(f.t, out.Flush())
	must(f.t, file.Close())
}

// within runs a command, and checks that all its processes together keep to a budget in MiB.
func (f folder) within(budget int64, argv ...string) {
	f.t.Helper()
	var log strings.Builder
	cmd := f.command(context.Background(), argv...)
	cmd.Stderr = &log
	must(f.t, cmd.Start())
	peak, err := footprint.Watch(cmd)
	unmeasured := peak == 0 && runtime.GOOS == "linux"
	if err != nil || peak > budget<<20 || unmeasured {
		f.t.Fatalf("%q took %d MiB of %d: %v\n%s", argv, peak>>20, budget, err, &log)
	}
	f.t.Logf("%q took %d MiB of %d", argv, peak>>20, budget)
}

func TestLargeInversions(t *testing.T) {
	for name, c := range map[string]struct{ rows, hot int }{
		"the full size":                     {rows: 16_500_000},
		"one patent cited 10 million times": {rows: 11_000_000, hot: 10_000_000},
	} {
		t.Run(name, func(t *testing.T) {
			f, r := newFolder(t), rand.New(rand.NewPCG(1, 1))
			// All numbers have seven digits, so a sort of the pairs is the naive inversion.
			pairs := make([]uint64, c.rows)
			f.generate("cite.txt", func(w io.Writer) {
				fmt.Fprintln(w, `"CITING","CITED"`)
				for i := range pairs {
					citing, cited := 1_000_000+r.Uint64N(9_000_000), 1_000_000+r.Uint64N(5_000_000)
					if i%11 < 11*c.hot/c.rows {
						cited = 4_000_000
					}
					pairs[i] = cited<<32 | citing
					fmt.Fprintf(w, "%d,%d\n", citing, cited)
				}
			})
			slices.Sort(pairs)
			f.generate("want", func(w io.Writer) {
				for i, pair := range pairs {
					cited, citing := pair>>32, uint32(pair)
					switch {
					case i == 0:
						fmt.Fprintf(w, "%d\t%d", cited, citing)
					case cited != pairs[i-1]>>32:
						fmt.Fprintf(w, "\n%d\t%d", cited, citing)
					default:
						fmt.Fprintf(w, ",%d", citing)
					}
				}
				fmt.Fprintln(w)
			})
			f.within(64, words("localrun invert cite.txt --memory 64M -o out")...)
			f.sh("LC_ALL=C sort -m out/part-* | cmp - want")
			// Its longest line, of up to 80 MB, is read back whole.
			count := f.printed("localrun", "aggregate", "out", "--compute", "sum((length(citing) + 1) / 8) as n")
			sameOrder(t, "read back", count, []string{"n", fmt.Sprint(c.rows)})
		})
	}
}

func TestLargeHotKey(t *testing.T) {
	const rows = 10_000_000
	f := newFolder(t)
	f.generate("big.csv", func(w io.Writer) {
		fmt.Fprintln(w, "k,n")
		for i := range rows {
			fmt.Fprintf(w, "7,%d\n", i*7919%rows+1) // each of 1 to rows
		}
	})
	f.write("small.csv", "k,name\n7,a\n7,b\n8,c\n")
	for i, tables := range []string{"big.csv small.csv", "small.csv big.csv"} {
		out := fmt.Sprint("joined", i)
		f.within(64, words("localrun join "+tables+" --on k --strategy shuffle --memory 64M -o "+out)...)
		sums := f.printed(words("localrun aggregate " + out + " --by name --compute count(*),sum(n)")...)
		sameRows(t, tables, sums[1:], []string{"a\t10000000\t50000005000000", "b\t10000000\t50000005000000"})
	}
	summarize := words("localrun aggregate big.csv --by k --compute median(n),count(distinct(n))")
	f.within(64, append(summarize, "--memory", "64M", "-o", "summary")...)
	sameRows(t, "summary", f.parts("summary"), []string{"7\t5000000.5\t10000000"})
	f.within(64, words("localrun order big.csv --by n --memory 64M --reducers 2 -o ordered")...)
	f.sh("cat ordered/part-* | cut -f 2 | cmp - <(seq 10000000)")
	f.within(20, shell("exec project-map 2 < big.csv > /dev/null")...)
}

func TestLargeField(t *testing.T) {
	const mebibytes = 100
	f := newFolder(t)
	f.generate("t.csv", func(w io.Writer) {
		fmt.Fprintf(w, "id,note\n3,z\n2,%s\n1,a\n", strings.Repeat("m", mebibytes<<20))
	})
	for i, by := range []string{"id", "note", "note desc"} {
		out, want := fmt.Sprint("out", i), []string{"1\t1", fmt.Sprint("2\t", mebibytes<<20), "3\t1"}
		f.within(4*mebibytes, "localrun", "order", "t.csv", "--by", by, "--memory", "64M", "-o", out)
		if by == "note desc" {
			slices.Reverse(want)
		}
		sameOrder(t, by, lines(f.run("localrun", "project", out, "--columns", "id, length(note)").stdout)[1:], want)
	}
}

func TestLargeArchives(t *testing.T) {
	f := newFolder(t)
	f.run(root+"/run.sh", "dist", f.at("dist"))
	sums, own := lines(f.read("dist/SHA256SUMS")), ""
	for _, line := range sums {
		sum, name, _ := strings.Cut(line, "  ")
		archive, err := os.ReadFile(f.at("dist/" + name))
		must(t, err)
		if fmt.Sprintf("%x", sha256.Sum256(archive)) != sum {
			t.Errorf("%s has another checksum", name)
		}
		listing := f.run("tar", "-tzf", "dist/"+name).stdout
		builds := 2 + strings.Count(name, "darwin") // one for each kind of node, and a Mac's own
		if strings.Count(listing, "/join-map\n") != builds || !strings.Contains(listing, "/bin/hadooprun\n") {
			t.Errorf("%s holds:\n%s", name, listing)
		}
		if strings.Contains(name, runtime.GOOS+"-"+runtime.GOARCH) {
			own = name
		}
	}
	if len(sums) != 3 {
		t.Fatalf("archives: %q", sums)
	}
	if own == "" {
		t.Skip("there is no archive for this machine")
	}
	f.sh("mkdir unpacked && tar -xzf dist/" + own + " -C unpacked --strip-components 1")
	f.sh("mkdir tools && ln -s $(which sh uname mkdir cat ln rm) tools/")
	f.path = f.at("unpacked/examples")
	f = f.with("PATH=" + f.at("../../tools"))
	for _, j := range referenceJobs {
		j.checkVerb(f, f.at("../bin/localrun"))
	}
	// What it would submit has a build for either kind of node, and each node picks its own.
	// localrun stands in for one.
	dryRun := words("invert citations.txt -o out --dry-run --hadoop none --streaming-jar s.jar")
	script := f.run(append([]string{f.at("../bin/hadooprun")}, dryRun...)...).stdout
	if !strings.Contains(script, "#query-map.x86_64") || !strings.Contains(script, "#query-map.aarch64") {
		t.Fatal(script)
	}
	if runtime.GOOS == "linux" {
		job, _, _ := strings.Cut(strings.Replace(script, "none jar s.jar", "../bin/localrun", 1), "\nprintf")
		f.run("sh", "-c", job+"\n)")
		sameRows(t, "rows", f.parts("out"), referenceJobs[2].want)
	}
}
