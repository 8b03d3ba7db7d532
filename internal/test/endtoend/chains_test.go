package endtoend

import (
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"relstream/internal/base/command"
)

// chainValues are those of the columns k, w, n and day. None has a tab or a line break, or is wholly in quotes.
var chainValues = [][]string{
	{"1", "1.0", "2", "2", "3", "03", "10", ""},
	{"Ada", "bo", "a b", "x, y", " pad ", `5" disk`, `C:\new`, "#tag", "北京", "", `\N`},
	{"5", "-2.5", "0", "1e3", "12", "7.25", "", "NA", "none"},
	{"2024-01-31", "2023-12-01", "2024-02-29", ""},
}

// The kinds of column. The first are places in chainValues.
const (
	ofKeys = iota
	ofWords
	ofAmounts
	ofDays
	ofLists
)

// A chain is verbs, each of which reads what the one before it wrote.
type chain struct {
	*trial
	steps [][]string // @ stands for the input
	kinds []int      // of the last one's columns
}

func (c *chain) writeTable(name string, header bool) {
	var text strings.Builder
	w := csv.NewWriter(&text)
	if header {
		must(c, w.Write(words("k w n day")))
	}
	must(c, w.Write(words("1 Ada 5 2024-01-31")))
	for range pick(c.trial, "rows", 3, 12, 40) {
		var r row
		for _, values := range chainValues {
			r = append(r, pick(c.trial, "field", values...))
		}
		must(c, w.Write(r))
	}
	w.Flush()
	c.write(name, text.String())
}

func (c *chain) add(kinds []int, step ...string) {
	c.steps = append(c.steps, step)
	c.kinds = kinds
}

func (c *chain) addRandomStep() {
	anyColumn := rapid.IntRange(0, len(c.kinds)-1)
	i, j := anyColumn.Draw(c.T, "column"), anyColumn.Draw(c.T, "other column")
	a, b, kind, otherKind := fmt.Sprint("$", i+1), fmt.Sprint("$", j+1), c.kinds[i], c.kinds[j]
	verb := pick(c.trial, "verb", "project", "compute", "select", "aggregate", "order", "join", "union", "invert")
	switch {
	case verb == "compute" && kind == ofAmounts:
		c.add([]int{otherKind, ofAmounts}, "project", "@", "--columns", b+", round("+a+" * 2, 1) as twice")
	case verb == "compute" && kind == ofWords:
		columns := fmt.Sprintf("upper(%s) as big, %s, length(%s) as size", a, b, a)
		c.add([]int{ofWords, otherKind, ofAmounts}, "project", "@", "--columns", columns)
	case verb == "select":
		c.add(c.kinds, "select", "@", "--where", a+pick(c.trial, "test", " is null", " is not null", " = "+b))
	case verb == "aggregate" && otherKind != ofLists:
		compute := fmt.Sprintf("count(distinct %s), max(%s)", b, b)
		c.add([]int{kind, ofAmounts, otherKind}, "aggregate", "@", "--by", a, "--compute", compute)
	case verb == "order" && !slices.Contains(c.kinds, ofLists):
		c.add(c.kinds, "order", "@", "--by", a+pick(c.trial, "direction", "", " desc")+", 1-last", "--limit", "5")
	case verb == "join" && kind == ofKeys:
		c.add([]int{otherKind, ofKeys, ofWords}, "join", "t=@", "other.csv", "--null", "other=none", "--on", a+"=k",
			"--type", pick(c.trial, "type", "inner", "left", "full"), "--columns", "t."+b+", other.k, other.w")
	case verb == "union":
		c.add(c.kinds, "union", "a=@", "b=@")
	case verb == "invert":
		c.add([]int{kind, ofLists}, "invert", "@", "--key", a, "--value", b)
	default:
		width := pick(c.trial, "columns", 1, 2, 3)
		columns := strings.Join([]string{a, b, a}[:width], ",")
		distinct := fmt.Sprint("--distinct=", pick(c.trial, "distinct", false, true))
		c.add([]int{kind, otherKind, kind}[:width], "project", "@", "--columns", columns, distinct)
	}
}

// argv is a step's command. Only the first is told how the table spells null.
func (c *chain) argv(step int, input string) []string {
	argv := []string{"localrun"}
	for _, arg := range c.steps[step] {
		argv = append(argv, strings.Replace(arg, "@", input, 1))
	}
	if step == 0 {
		argv = append(argv, "--null", "none")
	}
	return argv
}

// fitsAPipe reports whether rows are not the very text of another table: one
// column to which Hadoop has added tabs, or several with commas between them.
func fitsAPipe(rows []row) bool {
	showsItsWidth := func(r row) bool {
		switch len(r) {
		case 1:
			return !strings.Contains(r[0], ",")
		case 2:
			return r[1] != ""
		}
		return len(r) > 2
	}
	return len(rows) == 0 || slices.ContainsFunc(rows, showsItsWidth)
}

func TestChainsGiveTheSameRowsThroughFoldersAndPipes(t *testing.T) {
	var count tally
	property(t, func(t *trial) {
		c := &chain{trial: t, kinds: []int{ofKeys, ofWords, ofAmounts, ofDays}}
		header := pick(t, "header", true, true, false)
		c.writeTable("t.csv", header)
		c.writeTable("other.csv", true)
		var pipe []string
		input, piped := "t.csv", "t.csv"
		for step := range pick(t, "steps", 2, 3, 4) {
			c.addRandomStep()
			out := fmt.Sprint("out", step)
			if r := t.try(append(c.argv(step, input), "-o", out)...); r.status != 0 && count.isRefused(t, r) {
				return
			}
			pipe = append(pipe, command.ForShell(c.argv(step, piped)...))
			input, piped = out, "-"
			if !fitsAPipe(t.stored(out)) {
				break
			}
		}
		t.Log(strings.Join(pipe, " | "))
		if !count.isRefused(t, t.try(shell(strings.Join(pipe, " | ")+" -o piped")...)) {
			sameRows(t, "rows", texts(t.stored("piped")), texts(t.stored(input)))
		}
	})
	count.wantMostAnswered(t)
}
