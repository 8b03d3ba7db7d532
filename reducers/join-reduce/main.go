// Join-reduce combines the rows that share a key.
package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"relstream/internal/base/command"
	"relstream/internal/task/frame"
	"relstream/internal/task/join"
	"relstream/internal/task/op"
)

func main() {
	r := frame.NewReducer()
	flags := frame.NewJoinFlags()
	var widths []int
	r.Main(command.Command{
		Name:    "join-reduce",
		Summary: "combine the rows that share a key",
		Usage:   "[flags]",
		Details: `Reads what join-map wrote, in any order within a key. A key with more rows than
fit in --memory spills to disk.

Examples:
  cat address.txt factory.txt | join-map | sort | join-reduce --header factory,city
  join-map --on id a.csv b.csv | sort | join-reduce --type left --widths 2,3`,
		Flags: append(flags.Declare(), command.Func("widths",
			"how many `COLUMNS` each table keeps besides the key, such as 2,3; "+
				"for outer joins and for three tables or more",
			func(text string) (err error) {
				widths, err = appendWidths(widths, text)
				return err
			})),
	}, func() error {
		if widths == nil && flags.Join.Type.Pads() {
			return fmt.Errorf("a %s join needs --widths, to pad the rows that have no partner", flags.Join.Type)
		} else if widths == nil {
			widths = []int{0, 0}
		}
		flags.Join.Tables = len(widths)
		return r.Print(flags.Project(&op.MergeJoin{Join: flags.Join, Widths: widths}))
	})
}

// appendWidths reads numbers between commas.
func appendWidths(widths []int, text string) ([]int, error) {
	for field := range strings.SplitSeq(text, ",") {
		n, err := strconv.Atoi(field)
		if err != nil || n < 0 || n > frame.MaxJoinedColumns || len(widths) == join.MaxTables {
			return nil, errors.New("want a number for each table, such as 2,3")
		}
		widths = append(widths, n)
	}
	return widths, nil
}
