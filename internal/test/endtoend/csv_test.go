package endtoend

import (
	"encoding/csv"
	"strings"
	"testing"
)

// csvCorners are small files that a reader of CSV may get wrong. Each has a header.
var csvCorners = map[string]string{
	"plain":                       "x,y,z\n7,8,9\n",
	"comma in quotes":             "firm,street,town,code\nBolt,4 Mill Rd.,\"Leeds, West\",00417\n",
	"empty quotes":                "x,y,z\n7,\"\",\"\"\n8,9,10\n",
	"doubled quotes":              "x,y\n7,\"a \"\"big\"\" one\"\n8,9\n",
	"quotes at a field's ends":    "x,y\n7,\"\"\"to\"\" and \"\"fro\"\"\"\n8,\"\"\"\"\n",
	"JSON":                        "id,doc\n7,\"{\"\"tags\"\": [\"\"a\"\", 2.5], \"\"ok\"\": true}\"\n",
	"line break in a first field": "x,y,z\n7,8,9\n\"first line \nsecond line\",10,11\n12,13,14\n",
	"line breaks and quotes":      "x,y\n7,\"so \n\"\"it\"\" \ngoes\"\n8,9\n",
	"beyond ASCII":                "x,y,z\n7,8,9\n10,é北,😀\n",
}

func TestCSVCornersReadAsEncodingCSVDoes(t *testing.T) {
	for name, text := range csvCorners {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for _, lineEnd := range []string{"\n", "\r\n"} {
				whole := strings.ReplaceAll(text, "\n", lineEnd)
				for _, saved := range []string{whole, strings.TrimSuffix(whole, lineEnd)} {
					records, err := csv.NewReader(strings.NewReader(saved)).ReadAll()
					must(t, err)
					var want []string
					for _, record := range records {
						want = append(want, printedRow(record))
					}
					f := newFolder(t)
					f.write("t.csv", saved)
					sameOrder(t, saved, f.readInTinySplits("t.csv"), want)
				}
			}
		})
	}
}

// readInTinySplits returns the header and rows that localrun prints for a table.
func (f folder) readInTinySplits(table string) []string {
	f.t.Helper()
	return f.printed(words("localrun project --header --columns 1-last -D fs.local.block.size=9", table)...)
}

// printedRow is how localrun prints fields that may have line breaks.
func printedRow(fields []string) string {
	return strings.NewReplacer("\r\n", `\n`, "\n", `\n`).Replace(strings.Join(fields, "\t"))
}
