package endtoend

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// A referenceJob is one of the three that the product is built round. Its rows are the design's.
type referenceJob struct {
	name, input, mapper, reducer string
	verb                         []string
	header                       string
	want                         []string
}

var referenceJobs = []referenceJob{
	{
		name:    "join",
		input:   "join",
		mapper:  "join-map",
		reducer: "join-reduce",
		verb: words("join join/factory.txt join/address.txt --on last=1 --columns",
			"factory.$1 as factory, address.$2 as city"),
		header: "factory\tcity",
		want: []string{
			"Beijing Red Star\tBeijing",
			"Shenzhen Thunder\tShenzhen",
			"Guangzhou Honda\tGuangzhou",
			"Beijing Rising\tBeijing",
			"Guangzhou Development Bank\tGuangzhou",
			"Tencent\tShenzhen",
			"Back of Beijing\tBeijing",
		},
	},
	{
		name:   "project",
		input:  "students.txt",
		mapper: "project-map 4",
		verb:   words("project students.txt --columns 4"),
		want:   []string{"92", "85", "92", "78", "100"},
	},
	{
		name:    "invert",
		input:   "citations.txt",
		mapper:  "invert-map",
		reducer: "invert-reduce",
		verb:    words("invert citations.txt"),
		want:    []string{"V1\tK1", "V2\tK2", "V3\tK1,K3"},
	},
}

// bare returns the job's Streaming arguments, with no settings at all, and the rows that they give.
func (j referenceJob) bare(output string, reducers int) (args, want []string) {
	args, want = []string{"-input", j.input, "-output", output, "-mapper", j.mapper}, slices.Clone(j.want)
	if j.reducer == "" {
		for i := range want {
			want[i] += "\t" // Hadoop adds it to a line that has none
		}
		return append(args, "-numReduceTasks", "0"), want
	}
	return append(args, "-reducer", j.reducer, "-numReduceTasks", fmt.Sprint(reducers)), want
}

func (j referenceJob) files() string {
	return strings.TrimSuffix(bin+"/"+strings.Fields(j.mapper)[0]+","+bin+"/"+j.reducer, ","+bin+"/")
}

func (j referenceJob) checkVerb(f folder, runner string) {
	f.t.Helper()
	got := lines(f.run(append([]string{runner}, j.verb...)...).stdout)
	if j.header != "" {
		sameOrder(f.t, "header", got[:1], []string{j.header})
		got = got[1:]
	}
	sameRows(f.t, runner, got, j.want)
}

// A lineSort is a command that sorts lines, and the locale of the pipe that it is in.
type lineSort struct{ name, locale, command string }

// lettersAndDigits stands for sort under a language's locale, on any machine: it passes over case, tabs and signs.
var lettersAndDigits = lineSort{
	name:    "letters and digits",
	locale:  "C",
	command: `awk '{ key = tolower($0); gsub(/[^a-z0-9]/, "", key); print key "\t" $0 }' | sort | cut -f 2-`,
}

// lineSorts returns lettersAndDigits, and plain sort under C and under those of two languages that are installed.
func lineSorts(t *testing.T) []lineSort {
	sorts := []lineSort{lettersAndDigits, {name: "C", locale: "C", command: "sort"}}
	installed, _ := exec.Command("locale", "-a").Output() // without the program there are none
	plain := strings.NewReplacer("-", "", "UTF", "utf")
	for _, locale := range []string{"en_US.UTF-8", "zh_CN.UTF-8"} {
		if strings.Contains(plain.Replace(string(installed)), plain.Replace(locale)) {
			sorts = append(sorts, lineSort{name: locale, locale: locale, command: "sort"})
		} else if inCI {
			t.Fatalf("the locale %s is missing", locale)
		}
	}
	return sorts
}

func TestReferenceJobs(t *testing.T) {
	for _, j := range referenceJobs {
		t.Run(j.name, func(t *testing.T) {
			for _, sort := range lineSorts(t) {
				t.Run("pipe sorted by "+sort.name, func(t *testing.T) {
					pipe := fmt.Sprintf("cat $(find %s -type f) | %s | %s | cat", j.input, j.mapper, sort.command)
					if j.reducer != "" {
						pipe += " | " + j.reducer
					}
					f := copyOf(t, "reference").with("LC_ALL=" + sort.locale)
					sameRows(t, pipe, lines(f.sh(pipe).stdout), j.want)
				})
			}
			f := copyOf(t, "reference")
			for _, reducers := range []int{1, 3} {
				for _, size := range []string{"1000", "7", "1"} {
					out := fmt.Sprint("out", reducers, "-", size)
					args, want := j.bare(out, reducers)
					f.run(slices.Concat(words("localrun -D fs.local.block.size="+size+" -files", j.files()), args)...)
					sameRows(t, out, f.parts(out), want)
				}
			}
			j.checkVerb(f, "localrun")
		})
	}
}

// Under a language's locale sort may put keys 10 and 11 between two lines of key 1, and A between two of a.
func TestPlainSortThatSplitsAKey(t *testing.T) {
	want := []string{"1\t0,9", "10\t5", "11\t5", "A\t2", "a\t1,3"}
	for _, sort := range lineSorts(t) {
		f := newFolder(t).with("LC_ALL=" + sort.locale)
		f.write("in", "0,1\n5,10\n5,11\n9,1\n1,a\n2,A\n3,a\n")
		mapAndSort := "invert-map in | " + sort.command
		if sort == lettersAndDigits {
			sameOrder(t, "split keys", lines(f.sh(mapAndSort+" | cut -f 1").stdout), words("1 10 11 1 a A a"))
		}
		sameOrder(t, sort.name, lines(f.sh(mapAndSort+" | invert-reduce --memory 4K").stdout), want)
	}
}
