package batch

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func randomTable(random *rand.Rand) [][]string {
	pieces := []string{"", "a", "12", "\\", "é"}
	if random.IntN(2) == 0 {
		pieces = append(pieces, "\t", "\n", "\v", "\r")
	}
	rows, width := make([][]string, random.IntN(3000)), 1+random.IntN(4)
	for i := range rows {
		for range width {
			field := pieces[random.IntN(len(pieces))] + pieces[random.IntN(len(pieces))]
			if random.IntN(3000) == 0 {
				field = strings.Repeat(field, fullSize)
			}
			rows[i] = append(rows[i], field)
		}
	}
	return rows
}

func streamOf(table [][]string) Stream {
	return func(consumer Consumer) error {
		out := NewBuilder(consumer)
		for _, row := range table {
			for _, field := range row {
				out.ExtendText([]byte(field))
				out.EndCell()
			}
			out.EndRow()
		}
		return out.Flush()
	}
}

func TestFieldsSurviveEitherForm(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 40 {
		want := randomTable(random)
		var got [][]string
		collect := AsFields(func(rows *Rows) error {
			for i := range rows.Len() {
				rows.Seek(i)
				var row []string
				for column := range rows.Width {
					row = append(row, string(rows.Field(column)))
				}
				got = append(got, row)
			}
			return nil
		})
		asFields := func(consumer Consumer) error { return streamOf(want)(AsFields(consumer)) }
		err := AsLines(asFields, func(lines []byte) error { return collect(&Rows{Lines: lines}) })
		if err != nil || !slices.EqualFunc(got, want, slices.Equal) {
			t.Fatalf("%d rows came back of %d, or other ones: %v", len(got), len(want), err)
		}
	}
}
