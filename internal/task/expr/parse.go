package expr

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Parse reads one expression.
func Parse(source string) (*Node, error) {
	if err := checkLength(source); err != nil {
		return nil, err
	}
	return parseRange(source, 0, len(source))
}

// ParseOptional is Parse, but gives nil for an empty source.
func ParseOptional(source string) (n *Node, err error) {
	if source != "" {
		n, err = Parse(source)
	}
	return n, err
}

func checkLength(source string) error {
	if len(source) > MaxLength {
		return fmt.Errorf("the expression is longer than the limit of %d KiB", MaxLength>>10)
	}
	return nil
}

func parseRange(source string, start, end int) (*Node, error) {
	tokens, err := lex(source, start, end)
	if err != nil {
		return nil, err
	}
	p := &parser{source: source, tokens: tokens}
	n := p.expression()
	if p.peek().kind != tokenEnd {
		p.unexpected("an operator")
	}
	if p.err != nil {
		return nil, p.err
	}
	return n, nil
}

// A parser stops consuming at its first error, so its callers need not check each step.
type parser struct {
	source  string
	tokens  []token
	next    int
	nesting int
	err     error
}

var keywords = strings.Fields("and or not in between like is null case when then else end as true false distinct")

func (p *parser) peek() token {
	if p.err != nil {
		return p.tokens[len(p.tokens)-1]
	}
	return p.tokens[p.next]
}

func (t token) is(text string) bool {
	return (t.kind == tokenWord || t.kind == tokenSymbol) && strings.EqualFold(t.text, text)
}

// accept consumes the next token if it is one of choices, and returns which.
func (p *parser) accept(choices ...string) string {
	if i := slices.IndexFunc(choices, p.peek().is); i >= 0 {
		p.next++
		return choices[i]
	}
	return ""
}

func (p *parser) expect(text string) {
	if p.accept(text) == "" {
		p.unexpected(strconv.Quote(text))
	}
}

func (p *parser) unexpected(wanted string) {
	found := "the end"
	if t := p.peek(); t.kind != tokenEnd {
		found = strconv.Quote(p.source[t.start:t.end])
	}
	if instead := map[string]string{`"&&"`: "and", `"||"`: "or, or concat(a, b)", `"!"`: "not"}[found]; instead != "" {
		found += " (write " + instead + ")"
	}
	p.fail(p.peek().start, "syntax error: expected %s but found %s", wanted, found)
}

func (p *parser) fail(at int, format string, args ...any) {
	if p.err == nil {
		p.err = errorAt(p.source, at, format, args...)
	}
}

// node makes a node that runs from start to the last token consumed.
func (p *parser) node(start int, o Op, text string, args ...*Node) *Node {
	last := p.tokens[max(p.next-1, 0)]
	n := &Node{Op: o, Word: text, Args: args, source: p.source, start: start, end: max(start, last.end)}
	for _, arg := range args {
		n.depth, n.size = max(n.depth, arg.depth+1), n.size+arg.size+1
	}
	p.limit(n.depth, start)
	if n.size > 2*MaxLength {
		p.fail(start, "the expression is too large once between and case are written out")
	}
	return n
}

func (p *parser) limit(depth, at int) {
	if depth > MaxDepth {
		p.fail(at, "the expression is nested deeper than the limit of %d", MaxDepth)
	}
}

// nested guards the parser's own stack.
func (p *parser) nested(parse func() *Node) *Node {
	p.nesting++
	p.limit(p.nesting, p.peek().start)
	n := parse()
	p.nesting--
	return n
}

func (p *parser) expression() *Node {
	return p.chain(opOr, "or", func() *Node { return p.chain(opAnd, "and", p.negation) })
}

func (p *parser) chain(o Op, word string, operand func() *Node) *Node {
	args := []*Node{operand()}
	for p.accept(word) != "" {
		args = append(args, operand())
	}
	if len(args) == 1 {
		return args[0]
	}
	return p.node(args[0].start, o, word, args...)
}

func (p *parser) negation() *Node {
	if start := p.peek().start; p.accept("not") != "" {
		return p.node(start, opNot, "", p.nested(p.negation))
	}
	return p.predicate()
}

func (p *parser) predicate() *Node {
	left := p.sum()
	start := left.start
	if operator := p.accept("=", "==", "!=", "<>", "<", "<=", ">", ">="); operator != "" {
		return p.node(start, opCompare, operator, left, p.sum())
	}
	is := p.accept("is") != ""
	negated := p.accept("not") != ""
	var n *Node
	switch {
	case is:
		p.expect("null")
		n = p.node(start, opIsNull, "", left)
	case p.accept("in") != "":
		p.expect("(")
		n = p.node(start, opIn, "", append([]*Node{left}, p.arguments()...)...)
	case p.accept("like") != "":
		n = p.node(start, opLike, "", left, p.sum())
	case p.accept("between") != "":
		low := p.node(start, opCompare, ">=", left, p.sum())
		p.expect("and")
		n = p.node(start, opAnd, "", low, p.node(start, opCompare, "<=", left, p.sum()))
	case negated:
		p.unexpected("in, like or between")
		return left
	default:
		return left
	}
	if negated {
		return p.node(start, opNot, "", n)
	}
	return n
}

func (p *parser) sum() *Node {
	return p.arithmetic(func() *Node { return p.arithmetic(p.signed, "*", "/") }, "+", "-")
}

func (p *parser) arithmetic(operand func() *Node, operators ...string) *Node {
	n := operand()
	for operator := p.accept(operators...); operator != ""; operator = p.accept(operators...) {
		n = p.node(n.start, opArithmetic, operator, n, operand())
	}
	return n
}

func (p *parser) signed() *Node {
	start := p.peek().start
	sign := p.accept("-", "+")
	if sign == "" {
		return p.primary()
	}
	n := p.nested(p.signed)
	if n.Op == opNumber && (isDigit(n.Word[0]) || n.Word[0] == '.') {
		return p.node(start, opNumber, sign+n.Word)
	}
	return p.node(start, opNegate, sign, n)
}

func (p *parser) primary() *Node {
	t := p.peek()
	switch {
	case p.accept("(") != "":
		n := p.nested(p.expression)
		p.expect(")")
		if n.Op != opColumn {
			n.start, n.end = t.start, p.tokens[p.next-1].end
			return n
		}
		return p.node(t.start, opCall, "coalesce", n) // so that it is a value, and not copied as typed
	case p.accept("null") != "":
		return p.node(t.start, opNull, "")
	case p.accept("true", "false") != "":
		return p.node(t.start, opTruth, strings.ToLower(t.text))
	case p.accept("case") != "":
		return p.caseExpression(t.start)
	case t.kind == tokenEnd || t.kind == tokenSymbol || t.kind == tokenWord && slices.ContainsFunc(keywords, t.is):
		p.unexpected("a column or a value")
		return p.node(t.start, opNull, "")
	}
	p.next++
	switch {
	case t.kind == tokenNumber:
		return p.node(t.start, opNumber, t.text)
	case t.kind == tokenText:
		return p.node(t.start, opText, t.text)
	case t.is("date") && p.peek().kind == tokenText: // SQL's date '2024-01-31'
		return p.node(t.start, opCall, "date", p.primary())
	case t.kind == tokenWord && p.accept("(") != "":
		return p.call(t)
	}
	return p.column(t)
}

func (p *parser) column(t token) *Node {
	start := t.start
	var ref Ref
	if t.kind != tokenPosition && p.accept(".") != "" {
		ref.Table, t = t.text, p.peek()
		if t.kind != tokenWord && t.kind != tokenQuotedName && t.kind != tokenPosition {
			p.unexpected("a column")
			return p.node(start, opNull, "")
		}
		p.next++
	}
	if t.kind != tokenPosition {
		ref.Name = t.text
	} else if ref.Position, _ = strconv.Atoi(t.text); ref.Position < 1 {
		p.fail(t.start, "columns count from 1")
	}
	n := p.node(start, opColumn, "")
	n.ref = ref
	return n
}

func (p *parser) call(name token) *Node {
	distinct := p.accept("distinct") != ""
	var args []*Node
	if name.is("count") && !distinct && p.accept("*") != "" {
		p.expect(")")
	} else {
		args = p.arguments()
	}
	n := p.node(name.start, opCall, strings.ToLower(name.text), args...)
	n.Distinct = distinct
	return n
}

// arguments reads expressions up to and including a closing parenthesis.
func (p *parser) arguments() []*Node {
	args := []*Node{p.nested(p.expression)}
	for p.accept(",") != "" {
		args = append(args, p.nested(p.expression))
	}
	p.expect(")")
	return args
}

func (p *parser) caseExpression(start int) *Node {
	var subject *Node
	if !p.peek().is("when") {
		subject = p.nested(p.expression)
	}
	var args []*Node
	p.expect("when")
	for more := true; more; more = p.accept("when") != "" {
		when := p.nested(p.expression)
		if subject != nil {
			when = p.node(when.start, opCompare, "=", subject, when)
		}
		p.expect("then")
		args = append(args, when, p.nested(p.expression))
	}
	otherwise := p.node(start, opNull, "")
	if p.accept("else") != "" {
		otherwise = p.nested(p.expression)
	}
	p.expect("end")
	return p.node(start, opCase, "", append(args, otherwise)...)
}
