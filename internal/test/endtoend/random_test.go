//go:build hadoop

package endtoend

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

var randomJobs = flag.Int("random-jobs", 48, "how many seeded jobs to compare between Hadoop and localrun")

const lib = "org.apache.hadoop.mapred.lib."

// A randomJob is built so that Hadoop's result is fixed: records whose keys compare equal are identical.
type randomJob struct {
	*rand.Rand
	generic, options []string
	lines            []string
}

func (j *randomJob) pick(choices ...string) string { return choices[j.IntN(len(choices))] }

func (j *randomJob) set(name string, value any) {
	j.generic = append(j.generic, "-D", fmt.Sprint(name, "=", value))
}

func (j *randomJob) word() string {
	var word strings.Builder
	for range 1 + j.IntN(4) {
		word.WriteString(j.pick(
			"a", "b", "Z", "0", " ", "é", "北", "😀",
			"\xff", "\xe4\xb8", "\xed\xa0\x80", "\xf0\x9f", // not UTF-8
			"\x00", "\x01", ":", ".",
		))
	}
	return word.String()
}

// number keeps to one family of spellings, as Hadoop's comparator is not transitive across them.
func (j *randomJob) number(family int) string {
	n := j.pick("", "", "-") + fmt.Sprint(1+j.IntN([]int{3, 30, 3000}[j.IntN(3)]))
	switch family {
	case 0:
		return j.pick(n, n, "0", "-0", "0.5", "-0.5", ".25")
	case 1:
		return n + j.pick("", ".0", ".5", ".50", ".05", ".")
	default:
		return j.pick(n, "0"+strings.TrimPrefix(n, "-"), n+"e3", n+"x", "+"+n, " "+n, "abc", "0")
	}
}

func (j *randomJob) keyFieldJob() {
	separator, family := j.pick("\t", "\t", ",", "|"), j.IntN(3)
	for id := range 60 {
		fields := []string{j.word(), j.number(family), j.pick("x", "xy", "yx", "zzz"), fmt.Sprint("id", id), "v"}
		j.lines = append(j.lines, strings.Join(fields, separator))
	}
	j.set("stream.map.output.field.separator", separator)
	j.set("mapreduce.map.output.key.field.separator", separator)
	j.set("stream.num.map.output.key.fields", 4)
	j.set("mapreduce.job.output.key.comparator.class", lib+"KeyFieldBasedComparator")
	order := j.pick(
		"-k2,2n", "-k2,2nr", "-k2nr,2", "-k3,3r -k2,2n", "-k1,1",
		"-r -k1.1,1.2", "-k3.1,3.1 -k 1,1r", "-k1,3r", "-k3.2,3.4", "-rn -k3,3",
	)
	j.set("mapreduce.partition.keycomparator.options", order+" -k4,4")
	partition := j.pick("-k1,1", "-k2,3", "-k1.2,1.3 -k3,3", "-k3", "-k9,9", "-k2,9", "-n", "-k3,1", "")
	j.set("mapreduce.partition.keypartitioner.options", partition)
	j.options = words("-mapper cat -reducer cat -partitioner " + lib + "KeyFieldBasedPartitioner")
}

func (j *randomJob) separatorJob() {
	for range 40 {
		j.lines = append(j.lines, j.pick(
			"",
			j.word(),
			j.word()+j.pick("\t", "::", ":::")+j.word(),
			j.word()+"::"+j.word()+"\t"+j.word()+"::",
		))
	}
	for _, name := range []string{"stream.map.output.field.separator", "stream.reduce.input.field.separator",
		"stream.reduce.output.field.separator", "mapreduce.output.textoutputformat.separator"} {
		j.set(name, j.pick("\t", "::", ":"))
	}
	j.set("stream.num.map.output.key.fields", 9)
	j.set("stream.num.reduce.output.key.fields", j.IntN(3))
	j.set(j.pick("stream.reduce.output", "stream.reduce.input", "stream.map.output", "unused"), "keyonlytext")
	reducer := j.pick("", " -reducer cat", " -reducer cat")
	partitioner := j.pick("", " -partitioner "+lib+"KeyFieldBasedPartitioner")
	j.options = words("-mapper cat" + reducer + partitioner)
}

func (j *randomJob) inputJob() {
	for range 25 {
		j.lines = append(j.lines, j.pick("", j.word(), j.word()+"\t"+j.word(), j.word()+";;"+j.word(), "\ufeffx"))
	}
	j.set("stream.num.map.output.key.fields", 1+j.IntN(2))
	j.set("mapreduce.input.lineinputformat.linespermap", 4+j.IntN(9))
	j.set(j.pick("stream.map.input.ignoreKey", "unused"), j.pick("true", "false"))
	j.set(j.pick("textinputformat.record.delimiter", "unused", "unused"), j.pick(";;", "b", ":"))
	j.set("mapreduce.input.keyvaluelinerecordreader.key.value.separator", j.pick("\t", ":", "a;"))
	mapper := j.pick("-mapper cat", "-mapper cat", "-mapper "+lib+"InverseMapper", "")
	format := j.pick("", "", " -inputformat KeyValueTextInputFormat", " -inputformat "+lib+"NLineInputFormat")
	j.options = words(mapper + " -reducer NONE" + format + j.pick("", " -lazyOutput"))
}

func (j *randomJob) aggregateJob() {
	for range 80 {
		kind := j.pick("LongValueSum", "LongValueMax", "longvaluemin", "DoubleValueSum")
		value := fmt.Sprint(j.IntN(2000) - 1000)
		if kind == "DoubleValueSum" {
			value = j.pick(value+".25", value+"e6", " 0.0009765625") // exact, so their order does not matter
		} else if j.IntN(2) == 0 {
			kind = j.pick("StringValueMax", "StringValueMin", "UniqValueCount", "ValueHistogram")
			value = j.pick(j.word(), "a", "\uffee")
		}
		j.lines = append(j.lines, kind+":"+j.pick("a", "b:c", "é")+"\t"+value)
	}
	j.options = words("-mapper cat -reducer aggregate")
}

func TestHadoopAgreesOnRandomJobs(t *testing.T) {
	for seed := range *randomJobs {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			j, f := &randomJob{Rand: rand.New(rand.NewPCG(uint64(seed), 7))}, newFolder(t)
			[]func(){j.keyFieldJob, j.separatorJob, j.inputJob, j.keyFieldJob, j.inputJob, j.aggregateJob}[seed%6]()
			var texts [2]string
			for i, line := range j.lines {
				texts[i*2/len(j.lines)] += line + j.pick("\n", "\n", "\r\n", "\r")
			}
			f.write("in/a", texts[0])
			f.write("in/b", texts[1][:len(texts[1])-j.IntN(2)])
			j.set("fs.local.block.size", (len(texts[0])+len(texts[1]))/(1+j.IntN(9)))
			j.set("mapreduce.job.reduces", 1+j.IntN(4))
			j.set("mapreduce.task.io.sort.mb", 1)
			if j.IntN(5) == 0 {
				j.set("mapred.output.compress", true)
				codec := j.pick("GzipCodec", "BZip2Codec", "DefaultCodec")
				j.set("mapred.output.compression.codec", "org.apache.hadoop.io.compress."+codec)
			}
			args := func(output string) []string {
				return slices.Concat(j.generic, []string{"-input", "in/*", "-output", output}, j.options)
			}
			want := f.run(append(streamingJar(t), args("want")...)...)
			got := f.run(words("localrun", args("got")...)...)
			if wantFiles, gotFiles := f.files("want"), f.files("got"); !maps.Equal(gotFiles, wantFiles) {
				sameOrder(t, "files", slices.Sorted(maps.Keys(gotFiles)), slices.Sorted(maps.Keys(wantFiles)))
				for name := range wantFiles {
					sameOrder(t, fmt.Sprintf("%q %s", args("out"), name), lines(gotFiles[name]), lines(wantFiles[name]))
				}
			}
			for counter := range printedCounters(got.stderr) {
				if strings.Contains(counter, " records\t") || strings.Contains(counter, " groups\t") {
					if !printedCounters(want.stderr)[counter] {
						t.Errorf("%q: Hadoop has no counter %q", args("out"), counter)
					}
				}
			}
		})
	}
}
