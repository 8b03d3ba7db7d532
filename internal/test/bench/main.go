//go:build bench

// Bench times relstream against its peers. Run it with ./run.sh bench.
package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"regexp"
	"time"

	"github.com/urfave/cli/v2"

	"relstream/internal/base/command"
	"relstream/internal/client/interrupt"
)

const details = `Peers that are not on PATH are left out. ` +
	`The full run takes about 25 minutes on two cores, and 20 GB of disk.

Example:
  ./run.sh bench --only '^invert$' --runs 3`

func main() {
	b := &bench{runs: 5, shrink: 1}
	var only, chart string
	command.Main(command.Command{
		Name:    "bench",
		Summary: "time relstream against its peers",
		Usage:   "[flags]",
		Details: details,
		Flags: []cli.Flag{
			command.String(&only, "only", "run the rows whose names match `REGEXP`"),
			command.Int(&b.runs, 1, "runs", "take the median of `N` runs (default 5)"),
			command.Int(&b.shrink, 1, "shrink", "divide the data by `N`, for a quick look"),
			command.String(&b.dir, "data", "keep the generated data in `DIR`, and reuse it"),
			command.Bool(&b.onCluster, "cluster", "run the rows for hadooprun instead, as ./run.sh bench-cluster does"),
			command.String(&chart, "chart", "draw the ratios to peers into the SVG `FILE`"),
		},
		Run: func([]string) error { return b.run(interrupt.Context(3*time.Second), only, chart) },
	})
}

type bench struct {
	dir          string
	runs, shrink int
	onCluster    bool
}

func (b *bench) run(ctx context.Context, only, chart string) (err error) {
	wanted, err := regexp.Compile(only)
	if err != nil {
		return err
	}
	if b.dir == "" {
		if b.dir, err = os.MkdirTemp("", "relstream-bench-"); err != nil {
			return err
		}
		defer func() { err = cmp.Or(err, os.RemoveAll(b.dir)) }()
	}
	fmt.Printf("%s; median of %d runs\n\n", hardware(), b.runs)
	fmt.Println("| Job | Our time | Our memory | Against | Its time | Its memory | Ratio | Target |")
	fmt.Println("|---|--:|--:|---|--:|--:|--:|--:|")
	var results []result
	all := rows()
	if b.onCluster {
		all = clusterRows()
	}
	for _, r := range all {
		if !wanted.MatchString(r.name) {
			continue
		}
		measured, err := b.measureRow(ctx, r)
		if err != nil {
			return fmt.Errorf("%s: %w", r.name, err)
		}
		for _, m := range measured {
			fmt.Println(m)
		}
		results = append(results, measured...)
	}
	if chart == "" {
		return nil
	}
	return os.WriteFile(chart, drawChart(results), 0o666)
}
