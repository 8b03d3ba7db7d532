package endtoend

import (
	"fmt"
	"strings"
	"testing"
)

// sortedRows returns a table whose keys rise and share a long start. Most of its rows are in few of its bytes.
func sortedRows(n int) (text string, keys []string) {
	var rows strings.Builder
	rows.WriteString("key,note\n")
	for i := range n {
		key, note := fmt.Sprintf("%s%07d", strings.Repeat("https://example.org/", 4), i), "x"
		if i < n/20 {
			note = strings.Repeat("y", 4000)
		}
		rows.WriteString(key + "," + note + "\n")
		keys = append(keys, key)
	}
	return rows.String(), keys
}

// wantEvenParts checks that a folder has some keys in order, and no part more than twice its share.
func (f folder) wantEvenParts(name string, parts int, keys []string) {
	f.t.Helper()
	var got []string
	for part := range parts {
		rows := lines(f.read(fmt.Sprintf("%s/part-%05d", name, part)))
		if len(rows) > 2*len(keys)/parts {
			f.t.Errorf("%s: part %d has %d of %d rows", name, part, len(rows), len(keys))
		}
		for _, row := range rows {
			key, _, _ := strings.Cut(row, "\t")
			got = append(got, key)
		}
	}
	sameOrder(f.t, name, got, keys)
}

func TestOrderSharesSortedInputEvenly(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	text, keys := sortedRows(40_000)
	f.write("plain.csv", text)
	f.write("packed.csv.gz", compress(t, ".gz", text))
	f.write("broken.csv", strings.ReplaceAll(text, ",x\n", ",\"x\nz\"\n"))
	rows := lines(text)[1:]
	for i := 0; len(rows) > 0; i++ { // files of very different sizes
		n := min(1+i*i*i, len(rows))
		f.write(fmt.Sprintf("files/%03d.csv", i), "key,note\n"+strings.Join(rows[:n], "\n")+"\n")
		rows = rows[n:]
	}
	for _, table := range words("plain.csv packed.csv.gz broken.csv files") {
		f.run(words("localrun order --header --by key --reducers 20 -o", table+".out", table)...)
		f.wantEvenParts(table+".out", 20, keys)
	}
	// So many bounds are too long for a command line.
	f.run(words("localrun order plain.csv --header --by key --reducers 400 -o many")...)
	f.wantEvenParts("many", 400, keys)
	dryRun := words("localrun order packed.csv.gz --header --by key --reducers 5 -o pasted --dry-run")
	f.run("sh", "-c", f.run(dryRun...).stdout)
	f.wantEvenParts("pasted", 5, keys)
}
