package expr

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"relstream/internal/core/ident"
)

// A List is columns and expressions between commas.
type List []item

// An item cannot be understood until the header is known: first name, a-b and
// count(*) may each be a column's name.
type item struct {
	source     string
	start, end int // without the alias or direction
	whole      string
	alias      string
	descending bool

	from, to *Ref  // if it reads as a position or a range
	node     *Node // else, if it reads as an expression
	err      error // else why not
}

var (
	aliasPattern     = regexp.MustCompile(`(?is)\S(\s+as\s+("(?:[^"]|"")+"|'(?:[^']|'')+'|[^\s"'()]+))$`)
	directionPattern = regexp.MustCompile(`(?is)\S(\s+(asc|desc))?(\s+nulls\s+last)?$`)
	rangePattern     = regexp.MustCompile(`(?i)^(?:("[^"]+"|[^\s"'()*+/,\d][^\s"'()*+/,]*)\.)?(?:(\*)|\$?(\d+)|(\d+)-(\d+|last))$`)
)

// ParseList reads a LIST, whose items may be named with as.
func ParseList(source string) (List, error) {
	return parseItems(source, func(it *item) {
		if m := aliasPattern.FindStringSubmatch(it.whole); m != nil {
			it.end, it.alias = it.end-len(m[1]), unquote(m[2])
		}
	})
}

// ParseOrder reads a LIST whose items may end in asc or desc.
func ParseOrder(source string) (List, error) {
	return parseItems(source, func(it *item) {
		if m := directionPattern.FindStringSubmatch(it.whole); m != nil {
			it.end, it.descending = it.end-len(m[1])-len(m[3]), strings.EqualFold(m[2], "desc")
		}
	})
}

// parseItems returns nil for an empty source.
func parseItems(source string, cutSuffix func(*item)) (List, error) {
	if err := checkLength(source); err != nil || source == "" {
		return nil, err
	}
	var list List
	start := 0
	for _, part := range Split(source, ',') {
		end := start + len(part)
		it := item{source: source, whole: strings.TrimSpace(part)}
		if it.whole == "" {
			return nil, errorAt(source, end, "syntax error: expected a column")
		}
		it.start = start + strings.Index(part, it.whole)
		it.end = it.start + len(it.whole)
		cutSuffix(&it)
		if !it.parseRange() {
			it.node, it.err = parseRange(source, it.start, it.end)
		}
		list, start = append(list, it), end+1
	}
	return list, nil
}

// Split cuts source at each mark that is outside quotes and parentheses.
func Split(source string, mark byte) []string {
	var parts []string
	start, depth := 0, 0
	for i := 0; i < len(source); i++ {
		switch c := source[i]; {
		case c == '\'' || c == '"' || c == '`':
			i = max(i, closingQuote(source, i))
		case c == '(':
			depth++
		case c == ')':
			depth--
		case c == mark && depth <= 0:
			parts, start = append(parts, source[start:i]), i+1
		}
	}
	return append(parts, source[start:])
}

func (it *item) text() string { return it.source[it.start:it.end] }

func (it *item) parseRange() bool {
	m := rangePattern.FindStringSubmatch(it.text())
	if m == nil {
		return false
	}
	ref := func(text string) *Ref {
		r := &Ref{Table: unquote(m[1]), Name: text}
		r.Position, _ = strconv.Atoi(text) // zero for last
		return r
	}
	switch {
	case m[2] != "":
		it.from, it.to = ref("1"), ref("last")
	case m[3] != "":
		it.from = ref(m[3])
	default:
		it.from, it.to = ref(m[4]), ref(m[5])
	}
	return true
}

// Refs returns every column that the list may speak of.
func (l List) Refs() []Ref {
	var refs []Ref
	for _, it := range l {
		switch {
		case it.to != nil && it.to.Position > 0:
			refs = append(refs, *it.to)
		case it.to != nil:
			refs = append(refs, *it.from, *it.to)
		case it.from != nil:
			refs = append(refs, *it.from)
		case it.node != nil && it.node.op == opColumn:
			refs = append(refs, it.node.ref)
		case it.node != nil && len(it.node.Args) == 0 && it.node.op != opCall: // a constant
		default:
			refs = append(append(refs, it.node.Refs()...), it.names()...)
		}
	}
	return refs
}

// RefsOrAll is Refs, but a nil list stands for all columns.
func (l List) RefsOrAll() []Ref {
	if l == nil {
		return []Ref{AllColumns}
	}
	return l.Refs()
}

// names returns the ways in which the item could be a name typed without quotes.
func (it *item) names() []Ref {
	refs := []Ref{{Name: it.text(), guess: it.node != nil || strings.Contains(it.text(), ".")}}
	if dot := strings.LastIndexByte(it.text(), '.'); dot > 0 {
		r := Ref{Table: it.text()[:dot], Name: it.text()[dot+1:], guess: it.node != nil}
		r.Position, _ = strconv.Atoi(strings.TrimPrefix(r.Name, "$"))
		refs = append(refs, r)
	}
	return refs
}

// Single returns the one column that a list of one item is, as far as that is known without a header.
func (l List) Single() (Ref, bool) {
	refs := l.Refs()
	if len(l) != 1 || l[0].to != nil || len(refs) == 0 {
		return Ref{}, false
	}
	r := refs[0]
	if r.isLast() {
		r.Position = ident.Last
	}
	return r, true
}

// An Output is one column of a list's result.
type Output struct {
	Column     int   // the schema's column, if Node is nil
	Node       *Node // what to compute
	Alias      string
	Descending bool
}

// Expressions returns the list as expressions alone, for --compute.
func (l List) Expressions() ([]Output, error) {
	var outputs []Output
	for _, it := range l {
		node, err := parseRange(it.source, it.start, it.end)
		if err != nil {
			return nil, err
		}
		outputs = append(outputs, Output{Node: node, Alias: it.alias})
	}
	return outputs, nil
}

// Bind resolves the list against a schema.
func (l List) Bind(s *Schema) ([]Output, error) {
	var outputs []Output
	for _, it := range l {
		if named := s.named(s.Named, it.whole); len(named) == 1 && it.whole != it.text() {
			outputs = append(outputs, Output{Column: named[0]})
			continue
		}
		columns, err := it.columns(s)
		switch {
		case err != nil:
			return nil, err
		case columns == nil:
			outputs = append(outputs, Output{Node: it.node, Alias: it.alias, Descending: it.descending})
		case len(columns) > 1 && it.alias != "":
			return nil, errorAt(it.source, it.start, "several columns cannot share the name %s", it.alias)
		}
		for _, column := range columns {
			outputs = append(outputs, Output{Column: column, Alias: it.alias, Descending: it.descending})
		}
	}
	return outputs, nil
}

// columns returns the plain columns that the item is, or nil if it is computed.
func (it *item) columns(s *Schema) (columns []int, err error) {
	switch {
	case it.from != nil:
		columns, err = s.span(*it.from, it.to)
	case it.node != nil && it.node.op == opColumn:
		columns, err = s.span(it.node.ref, nil)
	default:
		for _, r := range it.names() {
			if column, err := s.Resolve(r); err == nil {
				return []int{column}, nil
			}
		}
		if it.err != nil && !strings.ContainsAny(it.text(), "'\"()<>=+*/$") {
			_, err = s.Resolve(Ref{Name: it.text()})
			return nil, errorAt(it.source, it.start, "%v", err)
		}
		return nil, it.err
	}
	if err != nil {
		return nil, errorAt(it.source, it.start, "%v", err)
	}
	return columns, nil
}

// span returns the columns from one to another, in either direction.
func (s *Schema) span(from Ref, to *Ref) ([]int, error) {
	first, err := s.Resolve(from)
	if err != nil || to == nil {
		return []int{first}, err
	}
	all, _ := s.columnsOf(from.Table)
	end := len(all)
	if !to.isLast() {
		if _, err := s.Resolve(Ref{Table: to.Table, Position: to.Position}); err != nil {
			return nil, err
		}
		end = to.Position
	}
	start := slices.Index(all, first) + 1
	columns := slices.Clone(all[min(start, end)-1 : max(start, end)])
	if start > end {
		slices.Reverse(columns)
	}
	return columns, nil
}

// BindOrAll is Bind, but a nil list stands for all the schema's default columns.
func (l List) BindOrAll(s *Schema) ([]Output, error) {
	if l != nil {
		return l.Bind(s)
	}
	outputs := make([]Output, len(s.Default))
	for i, column := range s.Default {
		outputs[i].Column = column
	}
	return outputs, nil
}

// BindOne binds a list that must be a single column.
func (l List) BindOne(s *Schema) (Output, error) {
	outputs, err := l.Bind(s)
	if err == nil && len(outputs) != 1 {
		err = errorAt(l[0].source, 0, "one column is needed here, not %d", len(outputs))
	}
	if err != nil {
		return Output{}, err
	}
	return outputs[0], nil
}

// Aliased reports whether any output was named with as.
func Aliased(outputs []Output) bool {
	return slices.ContainsFunc(outputs, func(o Output) bool { return o.Alias != "" })
}

// Names gives each output a name of its own.
func Names(s *Schema, outputs []Output) []string {
	names, tables := make([]string, len(outputs)), map[string][]string{}
	for i, o := range outputs {
		owner := ""
		if o.Node != nil {
			names[i] = cmp.Or(o.Alias, strings.Join(strings.Fields(o.Node.Text()), " "))
		} else if column := s.Columns[o.Column]; o.Alias != "" {
			names[i] = o.Alias
		} else if column.Name == "" || column.Unnamed {
			names[i] = ident.Default(i)
		} else {
			names[i], owner = column.Name, column.Table
		}
		names[i] = ident.EscapeBreaks(names[i])
		if key := ident.Fold(names[i]); !slices.Contains(tables[key], owner) {
			tables[key] = append(tables[key], owner)
		}
	}
	taken := map[string]int{}
	for i, o := range outputs {
		if len(tables[ident.Fold(names[i])]) > 1 && len(s.Tables) > 1 && o.Node == nil && o.Alias == "" {
			names[i] = ident.EscapeBreaks(s.Columns[o.Column].Table) + "_" + names[i]
		}
		for base := names[i]; taken[ident.Fold(names[i])] > 0; {
			taken[ident.Fold(base)]++
			names[i] = base + "_" + strconv.Itoa(taken[ident.Fold(base)])
		}
		taken[ident.Fold(names[i])]++
	}
	return names
}
