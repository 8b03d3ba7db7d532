package endtoend

import (
	"cmp"
	"encoding/csv"
	"flag"
	"fmt"
	"math/big"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// Seeded and quick by default. Try -rapid.seed=0 -rapid.checks=1000 for more.
func init() {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "50")
}

var (
	someKeys = []string{
		"1", "1.0", "+1", "01", "10", "1e1", "10e0",
		"a", "A", "a b", "é", "x\x1fy", "x\x1e", "\xff",
		"", `\N`,
		"hot", "hot", "hot", "hot",
	}
	someValues = []string{
		"p", "P", "pp", "q,r", `say "hi"`,
		"7", "07", "-2.5", "1e1", "10",
		"北京", "\x02", "", `\N`, strings.Repeat("long", 90),
	}
	someNumbers = []string{
		"0", "1", "+1.0", "-3", ".5", "1e3", "0.1", "0.2", "12.345",
		"9223372036854775807", "-99999999999999999999.000001",
		"", `\N`,
	}
)

// A trial is one random run: tables with the columns k, j, v and n, and settings that must not matter.
type trial struct {
	*rapid.T
	folder
	size int // of the input
}

func property(t *testing.T, check func(trial *trial)) {
	t.Parallel()
	rapid.Check(t, func(r *rapid.T) {
		dir, err := os.MkdirTemp("", "trial-")
		must(r, err)
		defer os.RemoveAll(dir)
		check(&trial{T: r, folder: folder{t: r, path: dir}})
	})
}

func pick[T any](t *trial, label string, choices ...T) T {
	return rapid.SampledFrom(choices).Draw(t.T, label)
}

// table writes a random table as name.txt, in TSV or CSV.
func (t *trial) table(name string, most int) []row {
	cell := rapid.SampledFrom[[]string]
	anyRow := rapid.Custom(func(r *rapid.T) row {
		return row{
			cell(someKeys).Draw(r, "k"),
			cell([]string{"x", "y", "x", ""}).Draw(r, "j"),
			cell(someValues).Draw(r, "v"),
			cell(someNumbers).Draw(r, "n"),
		}
	})
	rows := rapid.SliceOfN(anyRow, pick(t, "least", 0, 0, most/2), most).Draw(t.T, name)
	var text strings.Builder
	writer, isCSV := csv.NewWriter(&text), pick(t, "csv", false, true)
	for _, r := range append([]row{{"k", "j", "v", "n"}}, rows...) {
		if strings.Join(r, "") == "" {
			r[0] = `\N` // a line of only separators is no row
		}
		if isCSV {
			must(t, writer.Write(r))
		} else {
			text.WriteString(strings.Join(r, "\t") + "\n")
		}
	}
	writer.Flush()
	t.write(name+".txt", text.String())
	t.size += text.Len()
	return rows
}

// verb runs a verb with random splits, reducers, value order and memory, and returns its rows.
func (t *trial) verb(args ...string) ([]string, result) {
	args = append([]string{"localrun"}, append(args, "--header", "-o", "out",
		"-D", fmt.Sprint("fs.local.block.size=", t.size/pick(t, "splits", 1, 2, 3, 6)+1),
		"-D", "relstream.value.order="+pick(t, "order", "", "sorted", "reversed", "shuffled"),
		"-D", "relstream.combiner.runs="+pick(t, "combiner", "", "zero", "many"))...)
	if !slices.Contains(args, "broadcast") {
		args = append(args, "--reducers", pick(t, "reducers", "1", "2", "3"))
		args = append(args, "--memory", pick(t, "memory", "16K", "64K", "512M"))
	}
	r := t.run(args...)
	defer func() { must(t, os.RemoveAll(t.at("out"))) }()
	return t.parts("out"), r
}

// pipe runs a mapper and a reducer by hand, with so little memory that they spill.
func (t *trial) pipe(mapper, reducer string) []string {
	between := pick(t, "between", "LC_ALL=C sort", "LC_ALL=C sort -r", "cat")
	return lines(t.sh(mapper + " --header --memory 2K | " + between + " | " + reducer + " --memory 2K").stdout)
}

func TestJoinAgainstNestedLoops(t *testing.T) {
	property(t, func(t *trial) {
		a, b := t.table("a", 40), t.table("b", 40)
		kind, keys := pick(t, "type", "inner", "left", "right", "full", "semi", "anti"), pick(t, "keys", 1, 2)
		on, want := []string{"k", "k,j"}[keys-1], texts(naiveJoin(kind, a, b, keys, 4, 4))
		for _, strategy := range []string{"shuffle", "broadcast"} {
			if kind == "full" && strategy == "broadcast" {
				continue
			}
			got, r := t.verb("join", "a.txt", "b.txt", "--on", on, "--type", kind, "--strategy", strategy)
			sameRows(t, strategy, got, want)
			for name, sides := range map[string][2][]row{"a": {a, b}, "b": {b, a}} {
				nulls := len(naiveJoin("anti", sides[0], sides[0], keys, 4, 4))
				unmatched := len(naiveJoin("anti", sides[0], sides[1], keys, 4, 4)) - nulls
				t.says(r, fmt.Sprintf("%s: %d unmatched row", name, unmatched), fmt.Sprintf(", %d null-key row", nulls))
			}
		}
		mapper := "join-map a.txt b.txt --on " + on + " --type " + kind
		reducer := fmt.Sprintf("join-reduce --type %s --widths %d,%[2]d", kind, 4-keys)
		sameRows(t, "by hand", t.pipe(mapper, reducer), want)
	})
}

func TestJoinOfThreeAndOfSelf(t *testing.T) {
	property(t, func(t *trial) {
		a, b, c := t.table("a", 12), t.table("b", 12), t.table("c", 12)
		third := pick(t, "third", "c.txt", "c=a.txt")
		if third != "c.txt" {
			c = a
		}
		kind, strategy := pick(t, "type", "inner", "left", "right", "full"), pick(t, "strategy", "shuffle", "broadcast")
		if kind == "full" {
			strategy = "shuffle"
		}
		got, _ := t.verb("join", "a.txt", "b.txt", third, "--on", "k", "--type", kind, "--strategy", strategy)
		sameRows(t, "rows", got, texts(naiveJoin(kind, naiveJoin(kind, a, b, 1, 4, 4), c, 1, 7, 4)))
	})
}

func TestJoinColumns(t *testing.T) {
	property(t, func(t *trial) {
		withKeyTwice := func(rows []row) (out []row) {
			for _, r := range rows {
				out = append(out, append(row{r[0]}, r...))
			}
			return out
		}
		a, b := withKeyTwice(t.table("a", 20)), withKeyTwice(t.table("b", 20))
		kind := pick(t, "type", "inner", "left", "right")
		// The joined row is k, then a's k j v n, then b's.
		items := map[string]int{"k": 0, "a.k": 1, "a.v": 3, "a.$4": 4, "b.k": 5, "b.2": 6, "last": 8}
		anyItem := rapid.SampledFrom(words("k a.k a.v a.$4 b.k b.2 last concat(b.j,k)"))
		chosen := rapid.SliceOfN(anyItem, 1, 4).Draw(t.T, "columns")
		var want []row
		for _, joined := range naiveJoin(kind, a, b, 1, 5, 5) {
			var r row
			for _, item := range chosen {
				if at, plain := items[item]; plain {
					r = append(r, joined[at])
				} else {
					r = append(r, blankNulls(joined)[6]+blankNulls(joined)[0])
				}
			}
			want = append(want, r)
		}
		got, _ := t.verb("join", "a.txt", "b.txt", "--on", "k", "--type", kind, "--columns", strings.Join(chosen, ","),
			"--strategy", pick(t, "strategy", "shuffle", "broadcast"), "--null", pick(t, "null", "b=", "b=unused"))
		sameRows(t, "rows", got, texts(want))
	})
}

func TestInvertAgainstAMap(t *testing.T) {
	property(t, func(t *trial) {
		var want []string
		for key, rows := range groupBy(t.table("a", 150), 0) {
			want = append(want, key+"\t"+strings.Join(valuesOf(rows, 2), ","))
		}
		got, _ := t.verb("invert", "a.txt", "--key", "k", "--value", "v")
		sameRows(t, "verb", got, want)
		sameRows(t, "by hand", t.pipe("invert-map a.txt --key 1 --value 3", "invert-reduce"), want)
	})
}

func TestSelectAndProjectAgainstALoop(t *testing.T) {
	property(t, func(t *trial) {
		var selected, projected []row
		for _, r := range t.table("a", 60) {
			n := number(r[3])
			isHalfOrMore := n != nil && n.Cmp(big.NewRat(1, 2)) >= 0
			isColdX := !isNull(r[0]) && !strings.HasPrefix(r[0], "h") && r[1] == "x"
			if isHalfOrMore || isColdX {
				selected = append(selected, r)
			}
			projected = append(projected, row{r[2], r[0]})
		}
		const where = "n >= .5 or not (k like 'h%' or j <> 'x')"
		got, _ := t.verb("select", "a.txt", "--where", where)
		sameRows(t, "select", got, texts(selected))
		sameOrder(t, "select-map", lines(t.run("select-map", where, "a.txt").stdout), texts(selected))
		got, _ = t.verb("project", "a.txt", "--columns", "v,1")
		sameRows(t, "project", got, texts(projected))
		var distinct []string
		for key := range groupBy(projected, 0, 1) {
			distinct = append(distinct, key)
		}
		got, _ = t.verb("project", "a.txt", "--columns", "v,1", "--distinct")
		sameRows(t, "distinct", got, distinct)
	})
}

func TestAggregateAgainstMathBig(t *testing.T) {
	const compute = "count(*), count(n), sum(n), round(avg(n), 3), median(n), " +
		"min(v), max(v), count(distinct v), list(v)"
	property(t, func(t *trial) {
		rows, keys := t.table("a", 120), pick(t, "keys", 0, 1, 2)
		groups, by := groupBy(rows, []int{0, 1}[:keys]...), words([]string{"", "--by k", "--by k,j"}[keys])
		if keys == 0 {
			groups = map[string][]row{"": rows}
		}
		var want []string
		for key, members := range groups {
			fields := slices.Concat(strings.Split(key, "\t")[:keys], naiveAggregates(members, 2, 3))
			want = append(want, strings.Join(fields, "\t"))
		}
		byVerb, _ := t.verb(append([]string{"aggregate", "a.txt", "--compute", compute}, by...)...)
		reducer := "aggregate-reduce --compute '" + compute + "'"
		mapper := "aggregate-map a.txt " + strings.Join(by, " ") + " --compute '" + compute + "'"
		byHand := t.pipe(mapper, reducer+" --partial | "+reducer)
		sameRows(t, "the very same text either way", byHand, byVerb)
		for i, text := range byVerb {
			fields := strings.Split(text, "\t")
			for at := keys + 2; at < keys+5; at++ {
				fields[at] = fixed(number(fields[at]))
			}
			byVerb[i] = strings.Join(fields, "\t")
		}
		sameRows(t, "rows", byVerb, want)
	})
}

func TestSetsAgainstLists(t *testing.T) {
	property(t, func(t *trial) {
		// Narrow tables, so that rows repeat; as verb outputs, so that rows of nulls stay.
		narrow := func(name string) (rows []string) {
			for _, r := range t.table(name, 40) {
				rows = append(rows, meanings(r[:2]))
			}
			t.run("localrun", "project", name+".txt", "--columns", "coalesce(k) as k, j", "-o", name)
			return rows
		}
		op := pick(t, "op", "union", "intersect", "except")
		all := pick(t, "all", false, true)
		tables := words("a b c")[:pick(t, "tables", 2, 3)]
		want := narrow("a")
		for _, name := range tables[1:] {
			want = naiveSet(op, all, want, narrow(name))
		}
		byVerb, _ := t.verb(append([]string{op, fmt.Sprint("--all=", all)}, tables...)...)
		byHand := t.pipe("set-map a=a/part-00000 b=b/part-00000 "+strings.Repeat("c=c/part-00000", len(tables)-2),
			fmt.Sprintf("set-reduce --op %s --all=%t --tables %d", op, all, len(tables)))
		for route, got := range map[string][]string{"verb": byVerb, "by hand": byHand} {
			for i, text := range got {
				got[i] = meanings(strings.Split(text, "\t"))
			}
			sameRows(t, route, got, want)
		}
	})
}

func TestOrderAgainstSlicesSort(t *testing.T) {
	property(t, func(t *trial) {
		rows, first, second := t.table("a", 100), pick(t, "first", 1, -1), pick(t, "second", 1, -1)
		limit := pick(t, "limit", -1, -1, 0, 1, 3, 70)
		per := pick(t, "per", false, true) && limit >= 0
		direction := map[int]string{1: "asc", -1: "DESC"}
		args := []string{"order", "a.txt", "--by", "v " + direction[first] + ", n " + direction[second]}
		if per {
			args = append(args, "--per", "k")
		}
		group := func(r row) string {
			if !per {
				return ""
			}
			return blankNulls(r)[0]
		}
		slices.SortFunc(rows, func(a, b row) int {
			return cmp.Or(
				nullsLast(group(a), group(b), 1),
				nullsLast(a[2], b[2], first),
				nullsLast(a[3], b[3], second),
				strings.Compare(strings.Join(a, "\t"), strings.Join(b, "\t")),
			)
		})
		if limit >= 0 {
			args = append(args, fmt.Sprint("--limit=", limit))
			taken := map[string]int{}
			rows = slices.DeleteFunc(rows, func(r row) bool {
				taken[meaning(group(r))]++
				return taken[meaning(group(r))] > limit
			})
		}
		got, _ := t.verb(args...)
		sameOrder(t, "rows", got, texts(rows))
	})
}
