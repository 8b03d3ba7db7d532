package endtoend

import (
	"fmt"
	"maps"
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
		"join", "join", "join-map", "join-reduce",
		words("join join/factory.txt join/address.txt --on last=1 --columns", "factory.$1 as factory, address.$2 as city"), "factory\tcity",
		[]string{
			"Beijing Red Star\tBeijing", "Shenzhen Thunder\tShenzhen", "Guangzhou Honda\tGuangzhou", "Beijing Rising\tBeijing",
			"Guangzhou Development Bank\tGuangzhou", "Tencent\tShenzhen", "Back of Beijing\tBeijing",
		},
	},
	{"project", "students.txt", "project-map 4", "", words("project students.txt --columns 4"), "", []string{"92", "85", "92", "78", "100"}},
	{"invert", "citations.txt", "invert-map", "invert-reduce", words("invert citations.txt"), "", []string{"V1\tK1", "V2\tK2", "V3\tK1,K3"}},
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

func needLocale(t *testing.T, locale string) {
	t.Helper()
	installed, _ := exec.Command("locale", "-a").Output()
	plain := strings.NewReplacer("-", "", "UTF", "utf")
	need(t, locale == "C" || strings.Contains(plain.Replace(string(installed)), plain.Replace(locale)), "the locale "+locale)
}

var locales = []string{"C", "en_US.UTF-8", "zh_CN.UTF-8"}

func TestReferenceJobs(t *testing.T) {
	for _, j := range referenceJobs {
		t.Run(j.name, func(t *testing.T) {
			for _, locale := range locales {
				t.Run("pipe under "+locale, func(t *testing.T) {
					needLocale(t, locale)
					pipe := fmt.Sprintf("cat $(find %s -type f) | %s | sort | cat | %s", j.input, j.mapper, j.reducer)
					sameRows(t, pipe, lines(copyOf(t, "reference").with("LC_ALL="+locale).sh(strings.TrimSuffix(pipe, "| ")).stdout), j.want)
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

// Under these locales sort puts keys 10 and 11 between two lines of key 1, and A between two of a.
func TestPlainSortThatSplitsAKey(t *testing.T) {
	for _, locale := range locales[1:] {
		needLocale(t, locale)
		f := newFolder(t).with("LC_ALL=" + locale)
		f.write("in", "0,1\n5,10\n5,11\n9,1\n1,a\n2,A\n3,a\n")
		var keys []string
		for _, line := range lines(f.sh("invert-map in | sort").stdout) {
			keys = append(keys, strings.Split(line, "\t")[0])
		}
		if runs := len(slices.Compact(keys)); runs <= 5 {
			t.Skipf("this sort keeps keys together under %s", locale)
		}
		sameOrder(t, locale, lines(f.sh("invert-map in | sort | invert-reduce --memory 4K").stdout), []string{"1\t0,9", "10\t5", "11\t5", "A\t2", "a\t1,3"})
	}
}

func TestNBERSampleInverts(t *testing.T) {
	rows := lines(newFolder(t).run("localrun", "invert", data(t, "nber-patents/cite75_99.txt")).stdout)
	sameOrder(t, "header", rows[:1], []string{"CITED\tCITING"})
	histogram := map[int]int{}
	for _, row := range rows[1:] {
		histogram[strings.Count(row, ",")+1]++
	}
	if want := map[int]int{1: 8206, 2: 26, 3: 2, 10: 1}; !maps.Equal(histogram, want) {
		t.Errorf("histogram %v, want %v", histogram, want)
	}
}
