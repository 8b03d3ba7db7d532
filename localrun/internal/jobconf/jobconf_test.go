package jobconf

import (
	"strings"
	"testing"
)

func TestExpansion(t *testing.T) {
	t.Setenv("SET", "\x01")
	t.Setenv("EMPTY", "")
	p := Properties{"a": "1", "b": "<${a}>", "loop": "${loop}"}
	for text, want := range map[string]string{
		"${b}${a}": "<1>1", "${env.SET}": "\x01",
		"${env.EMPTY:-x}": "x", "${env.EMPTY-x}": "", "${env.RELSTREAM_UNSET:-}": "",
		"${unset}${a}": "${unset}${a}", "${loop}": "${loop}", "$a ${ a}": "$a ${ a}",
	} {
		if got := p.Expand(text); got != want {
			t.Errorf("%s = %q, want %q", text, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	const keyFields = "-D\nmapred.output.key.comparator.class=" + lib + "KeyFieldBasedComparator\n" +
		"-D\nmapred.text.key.comparator.options="
	for _, seed := range []string{
		"-D\na=${b}\n-Db=${a}", keyFields + "-k2.3n,1.9r -k 0 -nr",
		"-D\nmapreduce.job.reduces=0x10", "-files\n,#,%zz", "-D",
		"-mapper\n\"\n-reducer\n'' \n-io\nkeyonlytext\n-inputformat\nKeyValueTextInputFormat",
	} {
		f.Add(seed, "a\t-01.50\t\xff")
	}
	f.Fuzz(func(_ *testing.T, args, key string) {
		if strings.Contains(args, "conf") { // that would read any file
			return
		}
		job, err := Parse(append(strings.Split(args, "\n"), "-input", "in", "-output", "out"))
		if err == nil && job.Comparator != nil {
			job.Comparator.AppendSortKey(nil, []byte(key))
			job.Comparator.Partition([]byte(key), 3)
		}
	})
}
