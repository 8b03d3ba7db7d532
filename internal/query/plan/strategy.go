package plan

import (
	"context"
	"fmt"
	"slices"

	"relstream/internal/base/command"
	"relstream/internal/query/catalog"
	"relstream/internal/task/join"
)

// A Strategy is how the rows of a join meet.
type Strategy string

// The strategies.
const (
	Auto Strategy = "auto"
	// Shuffle sends all rows to the reducer of their key.
	Shuffle Strategy = "shuffle"
	// Broadcast gives each mapper of one table a copy of all others.
	Broadcast Strategy = "broadcast"
)

// ExpectCopies marks those tables of a join that may be broadcast, before they are settled.
func (p *Planner) ExpectCopies(kind join.Type, strategy Strategy, tables []*catalog.Table) {
	sides := make([]Node, len(tables))
	for i, t := range tables {
		sides[i] = &Scan{t}
	}
	streamed := findStreamed(kind, sides)
	if streamed < 0 || strategy == Shuffle {
		return
	}
	copies := copiesFor(streamed, sides)
	if strategy == Auto && (p.ReducersGiven || !p.Catalog.MayFit(copies, p.roomBeside(sides[streamed]))) {
		return
	}
	for _, t := range copies {
		t.ExpectWhole()
	}
}

// chooseJoinStrategy broadcasts a join if it can, as that needs no shuffle.
func chooseJoinStrategy(ctx context.Context, p *Planner, n Node) (Node, error) {
	j, ok := n.(*Join)
	if !ok || j.Strategy == Shuffle {
		return n, nil
	}
	sides := children(j)
	streamed := findStreamed(j.Type, sides)
	if streamed < 0 && j.Strategy == Broadcast {
		return nil, fmt.Errorf("a %s join cannot be broadcast, as it keeps the unmatched rows of every table; "+
			"use --strategy shuffle", j.Type)
	}
	why, err := p.whyShuffle(ctx, j, streamed)
	switch {
	case err != nil:
		return nil, err
	case why != "":
		p.Say("strategy shuffle: %s", why)
	default:
		j.broadcasts, j.streamed = true, streamed
		names := catalog.NamesOf(copiesFor(streamed, sides))
		p.Say("strategy broadcast: each mapper holds a copy of %s", command.ForShell(names...))
	}
	return j, nil
}

// whyShuffle returns a reason not to broadcast a join, or "".
func (p *Planner) whyShuffle(ctx context.Context, j *Join, streamed int) (string, error) {
	if streamed < 0 {
		return "a " + string(j.Type) + " join needs it", nil
	}
	sides := children(j)
	copies := copiesFor(streamed, sides)
	switch {
	case slices.Contains(copies, nil):
		return "the smaller side has to be worked out first", nil
	case j.Strategy == Broadcast:
		return "", nil
	case p.ReducersGiven:
		return "--reducers is given", nil
	}
	fits, err := p.Catalog.Fits(ctx, copies, p.roomBeside(sides[streamed]))
	if err != nil || fits {
		return "", err
	}
	return "a copy of the smaller side for each mapper would not fit in memory", nil
}

func (p *Planner) roomBeside(streamed Node) int64 {
	return p.Room(catalog.SizeOf(tablesUnder(streamed)...))
}

// findStreamed returns the largest side that could be read past copies of the others, or -1.
func findStreamed(kind join.Type, sides []Node) int {
	streamed, largest := -1, int64(-1)
	for i, side := range sides {
		var weight int64
		for _, t := range tablesUnder(side) {
			weight += t.Weight()
		}
		if kind.Streams(i, len(sides)) && weight > largest {
			streamed, largest = i, weight
		}
	}
	return streamed
}

// copiesFor returns the table of each side but the streamed one, or nil for a side that is more than a table.
func copiesFor(streamed int, sides []Node) []*catalog.Table {
	var copies []*catalog.Table
	for i, side := range sides {
		if i != streamed {
			copies = append(copies, tableOf(side))
		}
	}
	return copies
}

// CanFallBack reports whether the query has a join that is broadcast without the user's asking.
func (q *Query) CanFallBack() bool { return len(q.chosenBroadcasts()) > 0 }

// FallBack has those joins shuffled instead.
func (q *Query) FallBack() {
	for _, j := range q.chosenBroadcasts() {
		j.broadcasts = false
	}
}

func (q *Query) chosenBroadcasts() []*Join {
	var joins []*Join
	walk(q.Root, func(n Node) {
		if j, ok := n.(*Join); ok && j.broadcasts && j.Strategy == Auto {
			joins = append(joins, j)
		}
	})
	return joins
}
