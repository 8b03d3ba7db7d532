package endtoend

import (
	"cmp"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The naive references: SQL's rules on slices of rows, with no thought for speed.

type row []string

func isNull(field string) bool { return field == "" || field == `\N` }

func blankNulls(r row) row {
	out := slices.Clone(r)
	for i := range out {
		if isNull(out[i]) {
			out[i] = ""
		}
	}
	return out
}

func texts(rows []row) []string {
	var out []string
	for _, r := range rows {
		out = append(out, strings.Join(r, "\t"))
	}
	return out
}

var code = regexp.MustCompile(`^(0\d+|\d\d+[eE]\d+)$`)

// meaning is the same for fields that are equal, and only for them.
func meaning(field string) string {
	switch n := number(field); {
	case isNull(field):
		return ""
	case n != nil && !code.MatchString(field):
		return "number " + n.String()
	}
	return "text " + field
}

func meanings(fields []string) string {
	var out []string
	for _, field := range fields {
		out = append(out, meaning(field))
	}
	return strings.Join(out, "\t")
}

func keysMatch(a, b row, keys int) bool {
	return meanings(a[:keys]) == meanings(b[:keys]) && !slices.ContainsFunc(a[:keys], isNull)
}

// naiveJoin joins on the first keys columns, as USING does, by nested loops.
func naiveJoin(kind string, left, right []row, keys, leftWidth, rightWidth int) []row {
	var out []row
	for _, l := range left {
		matched := false
		for _, r := range right {
			if keysMatch(l, r, keys) {
				matched = true
				if kind != "semi" && kind != "anti" {
					out = append(out, slices.Concat(l, r[keys:]))
				}
			}
		}
		switch {
		case kind == "semi" && matched, kind == "anti" && !matched:
			out = append(out, l)
		case !matched && (kind == "left" || kind == "full"):
			out = append(out, slices.Concat(l, make(row, rightWidth-keys)))
		}
	}
	for _, r := range right {
		keepsRight := kind == "right" || kind == "full"
		matches := func(l row) bool { return keysMatch(l, r, keys) }
		if keepsRight && !slices.ContainsFunc(left, matches) {
			out = append(out, slices.Concat(r[:keys], make(row, leftWidth-keys), r[keys:]))
		}
	}
	return out
}

// groupBy gives each group under the least spelling of each column of its key.
func groupBy(rows []row, columns ...int) map[string][]row {
	members, least := map[string][]row{}, map[string]row{}
	for _, r := range rows {
		var key row
		for _, column := range columns {
			key = append(key, blankNulls(r)[column])
		}
		id := meanings(key)
		for i, earlier := range least[id] {
			key[i] = min(key[i], earlier)
		}
		members[id], least[id] = append(members[id], r), key
	}
	groups := map[string][]row{}
	for id, key := range least {
		groups[strings.Join(key, "\t")] = members[id]
	}
	return groups
}

// valuesOf returns what is not null in a column, in byte order.
func valuesOf(rows []row, column int) []string {
	var values []string
	for _, r := range rows {
		if !isNull(r[column]) {
			values = append(values, r[column])
		}
	}
	return sorted(values)
}

func number(text string) *big.Rat {
	if text == "" || strings.Trim(text, "0123456789.+-e") != "" {
		return nil
	}
	r, _ := new(big.Rat).SetString(text)
	return r
}

// totalOrder is numbers and codes by value, with ties between them broken by bytes, and then text by bytes.
func totalOrder(a, b string) int {
	plain := func(field string) string {
		if code.MatchString(field) {
			return field
		}
		return number(field).RatString()
	}
	switch x, y := number(a), number(b); {
	case x != nil && y != nil:
		return cmp.Or(x.Cmp(y), strings.Compare(plain(a), plain(b)))
	case x != nil:
		return -1
	case y != nil:
		return 1
	}
	return strings.Compare(a, b)
}

// nullsLast orders two fields in a direction, 1 or -1.
func nullsLast(a, b string, direction int) int {
	switch {
	case isNull(a) && isNull(b):
		return 0
	case isNull(a):
		return 1
	case isNull(b):
		return -1
	}
	return direction * totalOrder(a, b)
}

// naiveAggregates gives count(*), count(n), sum(n), avg(n), median(n), min(v), max(v), count(distinct v)
// and list(v), with the computed numbers written as fixed does.
func naiveAggregates(rows []row, v, n int) row {
	numbers, values := valuesOf(rows, n), valuesOf(rows, v)
	out := row{strconv.Itoa(len(rows)), strconv.Itoa(len(numbers)), "", "", "", "", ""}
	if count := len(numbers); count > 0 {
		sum := new(big.Rat)
		for _, text := range numbers {
			sum.Add(sum, number(text))
		}
		slices.SortFunc(numbers, totalOrder)
		middle := new(big.Rat).Add(number(numbers[(count-1)/2]), number(numbers[count/2]))
		mean := new(big.Rat).Quo(sum, big.NewRat(int64(count), 1))
		out[2] = fixed(sum)
		out[3] = fixed(number(mean.FloatString(3)))
		out[4] = fixed(middle.Quo(middle, big.NewRat(2, 1)))
	}
	if len(values) > 0 {
		withTies := func(a, b string) int { return cmp.Or(totalOrder(a, b), strings.Compare(a, b)) }
		out[5], out[6] = slices.MinFunc(values, withTies), slices.MaxFunc(values, withTies)
	}
	distinct := groupBy(rows, v)
	delete(distinct, "")
	return append(out, strconv.Itoa(len(distinct)), strings.Join(values, ","))
}

func fixed(r *big.Rat) string {
	if r == nil {
		return ""
	}
	return r.FloatString(30)
}

func naiveSet(op string, all bool, left, right []string) []string {
	var out []string
	right = slices.Clone(right)
	for _, text := range left {
		i := slices.Index(right, text)
		if op == "union" || (i >= 0) == (op == "intersect") {
			out = append(out, text)
		}
		if i >= 0 && all && op != "union" {
			right = slices.Delete(right, i, i+1)
		}
	}
	if op == "union" {
		out = append(out, right...)
	}
	if all {
		return out
	}
	return slices.Compact(sorted(out))
}
