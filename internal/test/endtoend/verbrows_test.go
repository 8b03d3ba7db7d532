package endtoend

import (
	"cmp"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// The rows that verbCases and the tutorial must give for the made-up tables, by plain loops and maps.

// naiveRows has the reference for each of verbCases.
var naiveRows = map[string]func(patentTables) []string{
	"invert":    patentTables.inverted,
	"project":   func(p patentTables) []string { return texts(columnsOf(p.patents, patentClaims)) },
	"distinct":  patentTables.places,
	"select":    patentTables.withManyClaims,
	"join":      patentTables.fullJoin,
	"broadcast": patentTables.leftJoin,
	"self-join": patentTables.citationsOfCitations,
	"aggregate": patentTables.summaries,
	"union":     func(p patentTables) []string { return naiveSet("union", false, texts(p.citations), p.early()) },
	"intersect": func(p patentTables) []string { return naiveSet("intersect", true, texts(p.citations), p.early()) },
	"except":    func(p patentTables) []string { return naiveSet("except", false, texts(p.citations), p.early()) },
	"order":     func(p patentTables) []string { return texts(p.byClaims()) },
	"top":       patentTables.topTwo,
}

func columnsOf(rows []row, columns ...int) []row {
	out := make([]row, len(rows))
	for i, r := range rows {
		for _, column := range columns {
			out[i] = append(out[i], r[column])
		}
	}
	return out
}

// indexBy groups rows by the text of one column.
func indexBy(rows []row, column int) map[string][]row {
	index := map[string][]row{}
	for _, r := range rows {
		index[r[column]] = append(index[r[column]], r)
	}
	return index
}

// claimsOf is zero if the claims are null.
func claimsOf(patent row) int {
	claims, _ := strconv.Atoi(patent[patentClaims])
	return claims
}

// meanClaims is nil if all the claims are null.
func meanClaims(patents []row) *big.Rat {
	sum, count := 0, len(valuesOf(patents, patentClaims))
	for _, patent := range patents {
		sum += claimsOf(patent)
	}
	if count == 0 {
		return nil
	}
	return big.NewRat(int64(sum), int64(count))
}

func (p patentTables) early() []string { return append(texts(p.citations[:earlyCitations]), "1\t2") }

func (p patentTables) inverted() (rows []string) {
	for cited, citations := range indexBy(p.citations, 1) {
		rows = append(rows, cited+"\t"+strings.Join(valuesOf(citations, 0), ","))
	}
	return rows
}

func (p patentTables) places() []string {
	return slices.Collect(maps.Keys(groupBy(p.patents, patentCountry, patentState)))
}

func (p patentTables) withManyClaims() (rows []string) {
	for _, patent := range p.patents {
		if claimsOf(patent) > 40 {
			rows = append(rows, patent[patentNumber]+"\t"+awkwardText)
		}
	}
	return rows
}

func (p patentTables) countryNames() map[string]string {
	names := map[string]string{}
	for _, country := range p.countries {
		names[country[0]] = country[1]
	}
	return names
}

func (p patentTables) fullJoin() (rows []string) {
	names, unmatched := p.countryNames(), p.countryNames()
	for _, patent := range p.patents {
		twice := ""
		if claims := claimsOf(patent); claims > 0 {
			twice = strconv.Itoa(2 * claims)
		}
		rows = append(rows, patent[patentNumber]+"\t"+names[patent[patentCountry]]+"\t"+twice)
		delete(unmatched, patent[patentCountry])
	}
	for _, name := range unmatched {
		rows = append(rows, "\t"+name+"\t")
	}
	return rows
}

func (p patentTables) leftJoin() []string {
	names := p.countryNames()
	var joined []row
	for _, patent := range p.patents {
		code := patent[patentCountry]
		others := slices.Delete(slices.Clone(patent), patentCountry, patentCountry+1)
		joined = append(joined, slices.Concat(row{code}, others, row{names[code]}))
	}
	return texts(joined)
}

func (p patentTables) citationsOfCitations() []string {
	byCiting := indexBy(p.citations, 0)
	var joined []row
	for _, a := range p.citations {
		for _, b := range byCiting[a[1]] {
			joined = append(joined, row{a[1], a[0], b[1]})
		}
	}
	return texts(joined)
}

func toSixPlaces(r *big.Rat) string {
	if r == nil {
		return ""
	}
	return r.FloatString(6)
}

// summaries has the mean and the median to six places.
func (p patentTables) summaries() []string {
	var out []row
	for key, patents := range groupBy(p.patents, patentCountry, patentCategory) {
		isNA := func(text string) bool { return text == "NA" }
		generalities := slices.DeleteFunc(valuesOf(patents, patentGenerality), isNA)
		slices.SortFunc(generalities, totalOrder)
		var median *big.Rat
		if n := len(generalities); n > 0 {
			median = new(big.Rat).Add(number(generalities[(n-1)/2]), number(generalities[n/2]))
			median.Quo(median, big.NewRat(2, 1))
		}
		out = append(out, row{
			key,
			strconv.Itoa(len(patents)),
			toSixPlaces(meanClaims(patents)),
			toSixPlaces(median),
			slices.Max(valuesOf(patents, patentYear)),
			strconv.Itoa(len(slices.Compact(valuesOf(patents, patentState)))),
			strings.Join(slices.Compact(valuesOf(patents, patentAssigneeKind)), ","),
		})
	}
	return texts(out)
}

// byClaims orders by falling claims, nulls last, and then by country. The rows' bytes, and so the numbers, break ties.
func (p patentTables) byClaims() []row {
	return slices.SortedFunc(slices.Values(p.patents), func(a, b row) int {
		return cmp.Or(
			cmp.Compare(claimsOf(b), claimsOf(a)),
			cmp.Compare(a[patentCountry], b[patentCountry]),
			cmp.Compare(a[patentNumber], b[patentNumber]),
		)
	})
}

func (p patentTables) topTwo() (rows []string) {
	byCountry := indexBy(p.byClaims(), patentCountry)
	for _, country := range slices.Sorted(maps.Keys(byCountry)) {
		patents := byCountry[country]
		rows = append(rows, texts(patents[:min(2, len(patents))])...)
	}
	return rows
}

// largest returns the names of the n highest counts. Of equal counts the lesser name comes first.
func largest(counts map[string]int, n int) []string {
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b))
	})[:n]
}

// tutorialAnswers returns the rows of each result that the tutorial prints, by the result's header.
func (p patentTables) tutorialAnswers() map[string][]string {
	timesCited, patentsCitedSoOften := map[string]int{}, map[int]int{}
	for cited, citations := range indexBy(p.citations, 1) {
		timesCited[cited] = len(citations)
		patentsCitedSoOften[len(citations)]++
	}
	isRare := func(text string) bool { return strings.Count(text, ",") < 2 }
	citedThrice := slices.DeleteFunc(sorted(p.inverted()), isRare)
	var histogram, mostCited []string
	for _, times := range slices.Sorted(maps.Keys(patentsCitedSoOften)) {
		histogram = append(histogram, fmt.Sprintf("%d\t%d", times, patentsCitedSoOften[times]))
	}
	for _, cited := range largest(timesCited, 10) {
		mostCited = append(mostCited, fmt.Sprintf("%s\t%d", cited, timesCited[cited]))
	}
	return map[string][]string{
		"CITED\tCITING":       citedThrice,
		"citations\tpatents":  histogram,
		"CITED\tcitations":    mostCited,
		"name\tpatents\tmean": p.meansOfFiveCountries(),
	}
}

func (p patentTables) meansOfFiveCountries() (rows []string) {
	names, byCountry := p.countryNames(), indexBy(p.patents, patentCountry)
	withClaims := map[string]int{}
	for code := range names {
		withClaims[code] = len(valuesOf(byCountry[code], patentClaims))
	}
	for _, code := range largest(withClaims, 5) {
		mean := meanClaims(byCountry[code]).FloatString(1)
		rows = append(rows, fmt.Sprintf("%s\t%d\t%s", names[code], withClaims[code], mean))
	}
	return rows
}

// wantNaiveRows holds an output folder against the case's reference.
func (c verbCase) wantNaiveRows(f folder, output string, want []string) {
	f.t.Helper()
	got := f.stored(output)
	if c.name == "aggregate" {
		const mean, median = 3, 4
		for _, r := range got {
			r[mean], r[median] = toSixPlaces(number(r[mean])), toSixPlaces(number(r[median]))
		}
	}
	if c.ordered {
		sameOrder(f.t, output, texts(got), want)
	}
	sameRows(f.t, output, texts(got), want)
}

func TestEveryVerbGivesTheNaiveRows(t *testing.T) {
	for _, c := range verbCases {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			var want []string
			for _, text := range naiveRows[c.name](madeUp()) {
				want = append(want, strings.Join(blankNulls(strings.Split(text, "\t")), "\t"))
			}
			f := patents(t)
			f.run(c.command("localrun", "from-splits", "-D", "fs.local.block.size=60000")...)
			c.wantNaiveRows(f, "from-splits", want)

			zipped := c
			zipped.args = slices.Clone(c.args)
			for i, arg := range c.args {
				if file := arg[strings.IndexByte(arg, '=')+1:]; strings.HasSuffix(file, ".txt") {
					f.write(file+".gz", compress(t, ".gz", f.read(file)))
					zipped.args[i] += ".gz"
				}
			}
			f.run(zipped.command("localrun", "from-gzip")...)
			c.wantNaiveRows(f, "from-gzip", want)
		})
	}
}
