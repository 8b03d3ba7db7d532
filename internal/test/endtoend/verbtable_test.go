package endtoend

import (
	"strings"
	"testing"
)

// A verbCase is a verb on the patent tables. Every runner must give localrun's rows for each.
type verbCase struct {
	name    string
	args    []string
	ordered bool
	mapOnly bool
}

const awkwardText = `it's "中文, ${x}" $HOME %41 \t`

var awkwardLiteral = "'" + strings.ReplaceAll(awkwardText, "'", "''") + "'"

const joinToCountries = "join apat63_99.txt country_codes.txt --no-header=country_codes --on country=1"

var verbCases = []verbCase{
	{name: "invert", args: words("invert cite75_99.txt")},
	{name: "project", mapOnly: true, args: words("project apat63_99.txt --columns claims")},
	{name: "distinct", args: words("project apat63_99.txt --columns country,postate --distinct")},
	{
		name:    "select",
		mapOnly: true,
		args: words("select apat63_99.txt",
			"--where", "claims > 40 and country != "+awkwardLiteral,
			"--columns", "patent, "+awkwardLiteral+" as text"),
	},
	{name: "join", args: words(joinToCountries+" --type full --columns", "patent, country_codes.$2, claims * 2")},
	{name: "broadcast", mapOnly: true, args: words(joinToCountries + " --type left")},
	{name: "self-join", args: words("join a=cite75_99.txt b=cite75_99.txt --on cited=citing")},
	{
		name: "aggregate",
		args: words("aggregate apat63_99.txt --by country,cat --compute",
			"count(*), avg(claims), median(general), max(gyear), count(distinct postate), list(distinct asscode)"),
	},
	{name: "union", args: words("union cite75_99.txt early.csv")},
	{name: "intersect", args: words("intersect cite75_99.txt early.csv --all")},
	{name: "except", args: words("except cite75_99.txt early.csv")},
	{name: "order", ordered: true, args: words("order apat63_99.txt --by", "claims desc, country")},
	{name: "top", ordered: true, args: words("order apat63_99.txt --limit 2 --per country --by", "claims desc")},
}

func (c verbCase) command(runner, output string, more ...string) []string {
	argv := append(append([]string{runner}, c.args...), "-o", output)
	if !c.mapOnly {
		argv = append(argv, "--reducers", "3")
	}
	return append(argv, more...)
}

// compare holds an output folder against localrun's, made with one split.
func (c verbCase) compare(f folder, output string) {
	f.t.Helper()
	want := output + "-want"
	f.run(append(append([]string{"localrun"}, c.args...), "-o", want)...)
	if len(f.parts(want)) == 0 || !f.exists(output+"/_SUCCESS") {
		f.t.Fatalf("%s has no rows or no _SUCCESS", c.name)
	}
	sameOrder(f.t, "_header", lines(f.read(output+"/_header")), lines(f.read(want+"/_header")))
	if c.ordered {
		sameOrder(f.t, c.name, f.parts(output), f.parts(want))
	}
	sameRows(f.t, c.name, f.parts(output), f.parts(want))
}

func TestCheckPassesEveryVerb(t *testing.T) { checkEveryVerb(t, patents) }

func checkEveryVerb(t *testing.T, tables func(*testing.T) folder) {
	for _, c := range verbCases {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			f := tables(t)
			f.says(f.run(append(words("localrun check"), c.args...)...), "ok: the same")
		})
	}
}

func TestDryRunsCanBePasted(t *testing.T) { pasteEveryDryRun(t, patents) }

func pasteEveryDryRun(t *testing.T, tables func(*testing.T) folder) {
	for _, c := range verbCases {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			f := tables(t)
			script := f.run(c.command("localrun", "out", "--dry-run", "-D", "mapreduce.job.maps=4")...).stdout
			if f.exists("out") {
				t.Fatal("a dry run wrote its output")
			}
			f.run("sh", "-c", script)
			c.compare(f, "out")
		})
	}
}
