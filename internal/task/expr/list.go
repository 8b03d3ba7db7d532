package expr

import (
	"regexp"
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

// qualifier matches a table's name and a dot, or nothing.
const qualifier = `(?:("[^"]+"|[^\s"'()*+/,\d][^\s"'()*+/,]*)\.)?`

var (
	aliasPattern     = regexp.MustCompile(`(?is)\S(\s+as\s+("(?:[^"]|"")+"|'(?:[^']|'')+'|[^\s"'()]+))$`)
	directionPattern = regexp.MustCompile(`(?is)\S(\s+(asc|desc))?(\s+nulls\s+last)?$`)
	rangePattern     = regexp.MustCompile(`(?i)^` + qualifier + `(?:(\*)|\$?(\d+)|(\d+)-(\d+|last))$`)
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
		case it.node != nil && it.node.Op == opColumn:
			refs = append(refs, it.node.ref)
		case it.node != nil && len(it.node.Args) == 0 && it.node.Op != opCall: // a constant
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

// Expressions returns the list as expressions alone, for --compute.
func (l List) Expressions() (Outputs, error) {
	var outputs Outputs
	for _, it := range l {
		node, err := parseRange(it.source, it.start, it.end)
		if err != nil {
			return nil, err
		}
		outputs = append(outputs, Output{Node: node, Alias: it.alias})
	}
	return outputs, nil
}
