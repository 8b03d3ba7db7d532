// Join-map keys and tags the rows of several tables for join-reduce, or joins
// them itself against copies of the small ones.
package main

import (
	"errors"
	"slices"

	"github.com/urfave/cli/v2"

	"relstream/internal/base/command"
	"relstream/internal/task/frame"
)

type mapper struct {
	*frame.Mapper
	*frame.JoinFlags
	on         string
	keeps      []string
	broadcasts []string
}

func main() {
	m := &mapper{Mapper: frame.NewMapper(), JoinFlags: frame.NewJoinFlags()}
	m.Main(command.Command{
		Name:    "join-map",
		Summary: "key and tag the rows of tables for join-reduce",
		Usage:   "[flags] [[NAME=]FILE…]",
		Details: `With no flags, a row that starts with a whole number is an address and one that
ends with one is a factory. With --on, any tables are joined; they are told apart
by file argument, by a task's input file, or by --table.

Examples:
  cat address.txt factory.txt | join-map | sort | join-reduce --header factory,city
  join-map --on carrier flights.csv airlines.csv | sort | join-reduce
  join-map --on carrier --broadcast airlines.csv flights.csv`,
		Flags: slices.Concat([]cli.Flag{
			command.String(&m.on, "on",
				"the `KEYS`: one list of columns for all tables, or one for each with = between"),
			command.Strings(&m.keeps, "keep",
				"besides its key a table keeps these columns, as `NAME=LIST` (default: all)"),
			command.Strings(&m.broadcasts, "broadcast",
				"hold the table `[NAME=]FILE` in memory and print joined rows, with no reducer"),
		}, m.TableFlags(), m.Declare()),
		Run: m.run,
	})
}

func (m *mapper) run(args []string) error {
	if m.on != "" {
		return m.joinTables(args)
	}
	if len(m.Tables)+len(m.keeps)+len(m.broadcasts) > 0 {
		return errors.New("give --on to say which columns to join on")
	}
	encoding, err := m.Encoding()
	if err != nil {
		return err
	}
	return m.Shuffle(&referenceKeys{splits: m.Splits(args), encoding: encoding})
}
