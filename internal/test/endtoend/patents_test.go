package endtoend

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
)

// patentTables are made-up tables with the names, sizes and awkwardness of the tutorial's.
type patentTables struct {
	patents   []row // apat63_99.txt: CSV with quoted text, and nulls that are empty, NA or \N
	citations []row // cite75_99.txt: CSV of citing and cited, with a quoted header and repeated rows
	countries []row // country_codes.txt: TSV of code and name, with no header
}

// The places of a patent's fields. Fractions that no verb names follow them.
const (
	patentNumber = iota
	patentYear
	patentCountry
	patentState
	patentAssignee
	patentAssigneeKind
	patentClaims
	patentCategory
	patentGenerality
)

const (
	patentCount    = 18_000
	citationCount  = 8_000
	earlyCitations = 2_999 // those that early.csv repeats
	extraFractions = 14
)

var madeUp = sync.OnceValue(func() patentTables {
	r := rand.New(rand.NewPCG(1963, 1999))
	countries := makeCountries(r)
	return patentTables{patents: makePatents(r, countries), citations: makeCitations(r), countries: countries}
})

func oneOf(r *rand.Rand, choices ...string) string { return choices[r.IntN(len(choices))] }

func makeCountries(r *rand.Rand) []row {
	countries := []row{{"NA", "Not a Null"}}
	for _, i := range r.Perm(250) {
		code := string([]rune{'A' + rune(i/26), 'A' + rune(i%26)})
		name := oneOf(r, "Nor", "Val", "Öst", "Côte d'Al", "Upper Mar") + strings.ToLower(code) + "ia"
		countries = append(countries, row{code, name + oneOf(r, "", "", "", "", " (North)", ", Republic of")})
	}
	return countries
}

// makePatents gives most patents to a few countries, none to many, and some to a code that is no country's.
func makePatents(r *rand.Rand, countries []row) []row {
	rank := rand.NewZipf(r, 1.6, 1, 90)
	fraction := func() string { return strconv.FormatFloat(float64(r.IntN(10_001))/10_000, 'f', -1, 64) }
	var patents []row
	for _, i := range r.Perm(patentCount) {
		country, state := countries[(rank.Uint64()+1)%91][0], ""
		if country == countries[1][0] {
			state = oneOf(r, "AB", "CD", "EF", "GH", "IJ", "KL", "MN", `\N`)
		} else if r.IntN(100) == 0 {
			country = "ZZ"
		}
		patent := row{
			patentNumber:       fmt.Sprint(3_000_000 + 150*i),
			patentYear:         fmt.Sprint(1963 + r.IntN(37)),
			patentCountry:      country,
			patentState:        state,
			patentAssignee:     oneOf(r, "", "Acme", "Bolt, Nut & Co", `The "Gear" Works`, "北京 Tools"),
			patentAssigneeKind: fmt.Sprint(1 + r.IntN(7)),
			patentClaims:       oneOf(r, "", fmt.Sprint(1+r.IntN(20)), fmt.Sprint(1+r.IntN(120))),
			patentCategory:     fmt.Sprint(1 + r.IntN(6)),
			patentGenerality:   oneOf(r, "", "NA", "0", fraction(), fraction()),
		}
		for range extraFractions {
			patent = append(patent, oneOf(r, "", "0", fraction(), fraction()))
		}
		patents = append(patents, patent)
	}
	return patents
}

// makeCitations cites most patents once and a few often. Some of those cited also cite.
func makeCitations(r *rand.Rand) []row {
	anyPatent := func() string { return fmt.Sprint(3_000_000 + r.IntN(3_000_000)) }
	citations := []row{{anyPatent(), anyPatent()}}
	for len(citations) < citationCount {
		citing, cited := anyPatent(), anyPatent()
		earlier := citations[r.IntN(len(citations))]
		switch r.IntN(100) {
		case 0:
			citing, cited = earlier[0], earlier[1]
		case 1, 2:
			cited = earlier[0]
		case 3, 4, 5:
			cited = earlier[1]
		case 6:
			cited = citations[r.IntN(min(len(citations), 5))][1]
		}
		citations = append(citations, row{citing, cited})
	}
	return citations
}

func quoted(text string) string { return `"` + strings.ReplaceAll(text, `"`, `""`) + `"` }

// files returns the text of each table by its file's name.
func (p patentTables) files() map[string]string {
	var patents, citations strings.Builder
	patents.WriteString(`"PATENT","GYEAR","COUNTRY","POSTATE","ASSIGNEE","ASSCODE","CLAIMS","CAT","GENERAL"`)
	for i := range extraFractions {
		fmt.Fprintf(&patents, `,"SHARE%c"`, 'A'+i)
	}
	patents.WriteString("\n")
	for _, patent := range p.patents {
		fields := slices.Clone(patent)
		for _, column := range []int{patentCountry, patentState, patentAssignee} {
			if fields[column] != `\N` {
				fields[column] = quoted(fields[column])
			}
		}
		fmt.Fprintln(&patents, strings.Join(fields, ","))
	}
	fmt.Fprintln(&citations, `"CITING","CITED"`)
	for _, citation := range p.citations {
		fmt.Fprintln(&citations, strings.Join(citation, ","))
	}
	return map[string]string{
		"apat63_99.txt":     patents.String(),
		"cite75_99.txt":     citations.String(),
		"country_codes.txt": strings.Join(texts(p.countries), "\n") + "\n",
	}
}

// patents returns a folder with the made-up tables, for verbCases.
func patents(t *testing.T) folder {
	f := newFolder(t)
	for name, text := range madeUp().files() {
		f.write(name, text)
	}
	f.writeEarlyCitations()
	return f
}

// writeEarlyCitations writes the header and first rows of the citations, and one row of its own, as early.csv.
func (f folder) writeEarlyCitations() {
	early := lines(f.read("cite75_99.txt"))[:1+earlyCitations]
	f.write("early.csv", strings.Join(early, "\n")+"\n1,2\n")
}
