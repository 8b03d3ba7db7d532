//go:build bench

package main

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// A dataset is a seeded file. Its name says how it differs from the plain one.
type dataset struct {
	header string
	rows   int
	// line returns a maker of rows, for a file with so many.
	line func(r *rand.Rand, rows int) func(dst []byte, i int) []byte
}

const (
	citationRows = 16_500_000
	saleRows     = 10_000_000
	urlPrefix    = "https://patents.example.org/grants/full/" // 40 bytes
)

func number(dst []byte, n int) []byte { return strconv.AppendInt(dst, int64(n), 10) }

// citations have about 3.4 rows for each key, or more once the keys of seven digits run out.
func citations(rows int, prefix string, pick func(r *rand.Rand, keys int) func(i int) int) dataset {
	return dataset{`"CITING","CITED"`, rows, func(r *rand.Rand, rows int) func([]byte, int) []byte {
		cited := pick(r, min(rows*31/100+1, 9_000_000))
		return func(dst []byte, i int) []byte {
			dst = append(number(dst, 3_000_000+r.IntN(3_000_000)), ',')
			return number(append(dst, prefix...), 1_000_000+cited(i))
		}
	}}
}

func uniform(r *rand.Rand, keys int) func(int) int { return func(int) int { return r.IntN(keys) } }

func ascending(*rand.Rand, int) func(int) int { return func(i int) int { return i * 3 / 10 } }

func zipf(r *rand.Rand, keys int) func(int) int {
	z := rand.NewZipf(r, 1.1, 1, uint64(keys-1))
	return func(int) int { return int(z.Uint64() * 2654435761 % uint64(keys)) }
}

// sales have ten rows for each item.
func sales(rows int, quote string) dataset {
	return dataset{"id,item,qty,price,shop", rows, func(r *rand.Rand, rows int) func([]byte, int) []byte {
		between := quote + "," + quote
		return func(dst []byte, i int) []byte {
			dst = append(number(append(dst, quote...), i), between...)
			dst = append(number(dst, r.IntN(rows/10+1)), between...)
			dst = append(number(dst, 1+r.IntN(50)), between...)
			dst = append(number(dst, r.IntN(150)), '.', byte('0'+r.IntN(10)), byte('0'+r.IntN(10)))
			return append(append(append(dst, between...), byte('A'+r.IntN(26)), byte('A'+r.IntN(26))), quote...)
		}
	}}
}

func items(rows int) dataset {
	return dataset{"item,name,maker", rows, func(r *rand.Rand, rows int) func([]byte, int) []byte {
		order := r.Perm(rows)
		return func(dst []byte, i int) []byte {
			return fmt.Appendf(dst, "%d,item-%08x,make%03d", order[i], r.Uint32(), r.IntN(1000))
		}
	}}
}

var datasets = map[string]dataset{
	"cite.csv":         citations(citationRows, "", uniform),
	"cite-url.csv":     citations(citationRows*2/7, urlPrefix, uniform), // as many bytes
	"cite-zipf.csv":    citations(citationRows, "", zipf),
	"cite-sorted.csv":  citations(citationRows, "", ascending),
	"cite-x10.csv":     citations(10*citationRows, "", uniform),
	"cite-small.csv":   citations(10_000, "", uniform),
	"sales.csv":        sales(saleRows, ""),
	"sales-quoted.csv": sales(saleRows, `"`),
	"sales-x10.csv":    sales(10*saleRows, ""),
	"items.csv":        items(saleRows / 10),
	"items-x10.csv":    items(saleRows),
	"line.csv":         {header: "one\tline"},
}

// prepare generates the datasets that a script names, and returns their total size.
func (b *bench) prepare(script string) (size int64, err error) {
	for name, d := range datasets {
		if !strings.Contains(script, name) {
			continue
		}
		path := filepath.Join(b.dir, name)
		if _, err := os.Stat(path); err != nil {
			if err := d.write(path, d.rows/b.shrink); err != nil {
				return 0, err
			}
		}
		info, err := os.Stat(path)
		if err != nil {
			return 0, err
		}
		size += info.Size()
	}
	return size, nil
}

func (d dataset) write(path string, rows int) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.Create(path + ".new")
	if err != nil {
		return err
	}
	defer file.Close()                      // for the returns on an error
	out := bufio.NewWriterSize(file, 1<<20) // its error is sticky
	_, _ = out.WriteString(d.header + "\n")
	if rows > 0 {
		line := d.line(rand.New(rand.NewPCG(1, 2)), rows)
		for i := range rows {
			_, _ = out.Write(append(line(out.AvailableBuffer(), i), '\n'))
		}
	}
	if err := out.Flush(); err != nil {
		return err
	}
	if err := file.Sync(); err != nil {
		return err
	}
	if err := file.Close(); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
