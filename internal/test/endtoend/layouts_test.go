package endtoend

import (
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

var (
	// plainTexts are those that TSV without quotes can hold.
	plainTexts = []string{
		"Ada", "bo", "New York", "北京", "", "", " padded ", "x, y", "a;b", "a|b", `5" disk`, `say "hi" twice`,
		`C:\new\table`, `\\host`, `end\`, "#tag", "# note", "name", "NA", "?",
	}
	quotedTexts = []string{"a\tb", "two\nlines", "\n", "a\\\tb", `"quoted"`, "1,2\n3,4"}
	// namesAFlag matches a refusal that says how to settle it.
	namesAFlag = regexp.MustCompile(`--(header|separator|quote|footer|decimal|null|types)`)
)

// A dialect is how a writer spells a table.
type dialect struct {
	separator, quoting, lineEnd string
	point, thousands, sign      string
	null                        string // among numbers
}

func (t *trial) dialect() dialect {
	d := dialect{
		separator: pick(t, "separator", ",", "\t", ";", "|", "\x01"),
		quoting:   pick(t, "quoting", "needed", "texts", "all", "backslash"),
		lineEnd:   pick(t, "line end", "\n", "\r\n"),
		null:      pick(t, "null", "", `\N`, "NA", "NULL"),
		sign:      pick(t, "sign", "%s", "%s", "$%s", "%s%%", "%s €"),
	}
	d.point, d.thousands, _ = strings.Cut(pick(t, "marks", ".", ".", ".:,", ",", ",:.", ",: "), ":")
	if d.separator == "\x01" || d.separator == "\t" && pick(t, "exact", true, false) {
		d.quoting = "none"
	}
	return d
}

func (d dialect) field(text string, isText bool) string {
	isPadded := d.separator != "\t" && strings.TrimSpace(text) != text
	needed := isPadded || strings.ContainsAny(text, d.separator+"\"\n\t")
	wanted := d.quoting == "all" || d.quoting == "texts" && isText
	switch {
	case d.quoting == "none", !needed && !wanted:
		return text
	case d.quoting == "backslash":
		return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) + `"`
	}
	return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
}

func (d dialect) amount(cents int) string {
	whole := fmt.Sprint(max(cents, -cents) / 100)
	for at := len(whole) - 3; at > 0; at -= 3 {
		whole = whole[:at] + d.thousands + whole[at:]
	}
	if fraction := max(cents, -cents) % 100; fraction > 0 {
		whole += fmt.Sprintf("%s%02d", d.point, fraction)
	}
	if cents < 0 {
		return "-" + fmt.Sprintf(d.sign, whole)
	}
	return fmt.Sprintf(d.sign, whole)
}

// savedTable returns the text of a random table of id, name, amount and note, and the values that it stands for.
func (t *trial) savedTable() (text string, values []row) {
	d, texts := t.dialect(), plainTexts
	if d.quoting != "none" {
		texts = slices.Concat(plainTexts, quotedTexts)
	}
	var saved []string
	if pick(t, "header", true, true, false) {
		if d.separator != "\x01" {
			title, comments := []string{"Sales by name", ""}, []string{"# made on Monday", "# in euros"}
			saved = slices.Clone(pick(t, "above", nil, nil, title, comments))
		}
		header := []string{"id", d.field("name", true), "amount", d.field("note", true)}
		saved = append(saved, strings.Join(header, d.separator))
	}
	for id := range pick(t, "rows", 3, 8, 40) {
		name, note := pick(t, "name", texts...), pick(t, "note", texts...)
		if id == 0 { // so that the columns are of text, and show how quotes are written
			name, note = "Cy", `a 3" nail`
		}
		amount, meant := d.null, ""
		if id == 0 || pick(t, "has amount", true, true, true, false) {
			cents := rapid.IntRange(-999, 999).Draw(t.T, "amount") * pick(t, "scale", 1, 100, 100_000, 12_345)
			if id == 0 && d.thousands == "." && d.separator != ";" { // without a decimal comma, 1.000 is one
				cents |= 1
			}
			amount, meant = d.amount(cents), fixed(big.NewRat(int64(cents), 100))
		}
		key := fmt.Sprint(id + 1)
		fields := []string{d.field(key, false), d.field(name, true), d.field(amount, false), d.field(note, true)}
		saved = append(saved, strings.Join(fields, d.separator))
		values = append(values, row{key, name, meant, note})
	}
	text = strings.Join(saved, d.lineEnd) + pick(t, "end", d.lineEnd, d.lineEnd, "", d.lineEnd+d.lineEnd)
	return pick(t, "mark", "", "", "\ufeff") + text, values
}

// stored returns the values in an output folder, by the rules of the manual.
func (f folder) stored(name string) (rows []row) {
	unescape := strings.NewReplacer()
	if strings.Contains(f.read(name+"/_types"), "escapes\tbackslash\n") {
		unescape = strings.NewReplacer(`\t`, "\t", `\n`, "\n", `\r`, "\r", `\\`, `\`)
	}
	for _, line := range f.parts(name) {
		fields := blankNulls(strings.Split(line, "\t"))
		for i := range fields {
			fields[i] = unescape.Replace(fields[i])
		}
		rows = append(rows, fields)
	}
	return rows
}

// A tally keeps a property that allows refusals from passing by refusing all.
type tally struct{ tried, refused int }

func (c *tally) wantMostAnswered(t *testing.T) {
	t.Logf("%d of %d were refused", c.refused, c.tried)
	if 3*c.refused > c.tried {
		t.Errorf("%d of %d were refused", c.refused, c.tried)
	}
}

// isRefused reports whether a command failed, which it may do only by naming a flag.
func (c *tally) isRefused(t tb, r result) bool {
	c.tried++
	if r.status == 0 {
		return false
	}
	c.refused++
	if !namesAFlag.MatchString(r.stderr) {
		t.Fatalf("no flag is named: %v", r)
	}
	return true
}

func TestTablesInRandomLayoutsReadBack(t *testing.T) {
	var count tally
	property(t, func(t *trial) {
		for i := range 3 {
			text, want := t.savedTable()
			out := fmt.Sprint("out", i)
			t.write("t.txt", text)
			t.Logf("%q", text)
			projected := t.try("localrun", "project", "t.txt", "--columns", "1, 2, $3 + 0, last", "-o", out)
			if count.isRefused(t.T, projected) {
				continue
			}
			got := t.stored(out)
			for _, r := range got {
				r[2] = fixed(number(r[2]))
			}
			sameOrder(t.T, "rows", texts(got), texts(want))
		}
	})
	count.wantMostAnswered(t)
}
