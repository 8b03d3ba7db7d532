package expr

import (
	"errors"
	"fmt"

	"relstream/internal/core/batch"
	"relstream/internal/core/decimal"
	"relstream/internal/core/value"
)

// A truth is SQL's three-valued logic, ordered so that and is min and or is max.
type truth uint8

const (
	no truth = iota
	unknown
	yes
)

func truthOf(b bool) truth {
	if b {
		return yes
	}
	return no
}

type (
	// ValueFunc gives a value, valid until its next call.
	ValueFunc func(*batch.Rows) value.Value
	// BytesFunc gives a value's text, or nil for null, valid until its next call.
	BytesFunc func(*batch.Rows) []byte
	// NumberFunc gives a value as a number.
	NumberFunc func(*batch.Rows) decimal.Number
	testFunc   func(*batch.Rows) truth
)

// An Expr is a compiled expression.
type Expr struct {
	Type  value.Type // of its values once they are written out
	Label string     // for messages
	Value ValueFunc
	Bytes BytesFunc // the quicker way to a value's text

	number  NumberFunc  // if it is a number literal or arithmetic
	test    testFunc    // if it is a condition
	column  *columnRead // if it is a column
	literal bool
	isNull  bool // it is the literal null
}

func (e Expr) isText() bool { return e.Type.Kind == value.Text }

// A Compiler compiles bound expressions. A value that cannot be
// worked out for a row is null, and leaves the reason in Fault.
type Compiler struct {
	Fault error
	// Lookup, if set, may supply the value of a node, as for an aggregate's result.
	Lookup func(*Node) (Expr, bool)
}

// TakeFault returns and clears Fault.
func (c *Compiler) TakeFault() error {
	err := c.Fault
	c.Fault = nil
	return err
}

func (c *Compiler) fault(format string, args ...any) {
	if c.Fault == nil {
		c.Fault = fmt.Errorf(format, args...)
	}
}

// CompileAll compiles some expressions.
func (c *Compiler) CompileAll(nodes []*Node) ([]Expr, error) {
	exprs := make([]Expr, len(nodes))
	for i, n := range nodes {
		var err error
		if exprs[i], err = c.Compile(n); err != nil {
			return nil, err
		}
	}
	return exprs, nil
}

// Compile compiles an expression.
func (c *Compiler) Compile(n *Node) (Expr, error) {
	if c.Lookup != nil {
		if v, ok := c.Lookup(n); ok {
			return v, nil
		}
	}
	if n.IsColumn() {
		return c.column(n.Column, n.Label, n.Type), nil
	}
	if err := checkFunction(n); err != nil {
		return Expr{}, err
	}
	args, err := c.CompileAll(n.Args)
	if err != nil {
		return Expr{}, err
	}
	v, err := c.apply(n, args)
	if err != nil {
		return v, n.Errorf("%v", err)
	}
	v.Label = n.Text()
	return v, nil
}

func (c *Compiler) apply(n *Node, args []Expr) (Expr, error) {
	switch n.Op {
	case opNumber:
		number := decimal.Parse([]byte(n.Word))
		if !number.Valid() {
			return Expr{}, errors.New("this is not a number")
		}
		v := NumberExpr(func(*batch.Rows) decimal.Number { return number })
		v.literal = true
		return v, nil
	case opText:
		return constant(value.TextType, []byte(n.Word)), nil
	case opNull:
		e := ValueExpr(value.Type{}, func(*batch.Rows) value.Value { return value.Value{} })
		e.isNull = true
		return e, nil
	case opTruth:
		t := truthOf(n.Word == "true")
		return conditionExpr(func(*batch.Rows) truth { return t }), nil
	case opCall:
		return c.call(n, args)
	case opNegate, opArithmetic:
		return c.arithmetic(n.Word, args)
	case opCase:
		return c.caseOf(args)
	default:
		test, err := c.predicate(n, args)
		return conditionExpr(test), err
	}
}

func (c *Compiler) numbers(values []Expr) ([]NumberFunc, error) {
	numbers := make([]NumberFunc, len(values))
	for i, v := range values {
		var err error
		if numbers[i], err = c.AsNumber(v); err != nil {
			return nil, err
		}
	}
	return numbers, nil
}

var arithmeticOperators = map[string]func(a, b decimal.Number) decimal.Number{
	"+": decimal.Add, "-": decimal.Sub, "*": decimal.Mul, "/": decimal.Div,
}

func (c *Compiler) arithmetic(operator string, args []Expr) (Expr, error) {
	numbers, err := c.numbers(args)
	if err != nil {
		return Expr{}, err
	}
	left, right := NumberFunc(func(*batch.Rows) decimal.Number { return decimal.FromInt(0) }), numbers[len(numbers)-1]
	if len(numbers) == 2 {
		left = numbers[0]
	}
	apply := arithmeticOperators[operator]
	return NumberExpr(func(row *batch.Rows) decimal.Number {
		n := apply(left(row), right(row))
		if n.Oversized() {
			c.fault("a result of %s has more than the limit of %d digits", operator, decimal.MaxDigits)
			return decimal.Number{}
		}
		return n
	}), nil
}

// Condition compiles a test that passes the rows for which n is true.
func (c *Compiler) Condition(n *Node) (func(*batch.Rows) bool, error) {
	v, err := c.Compile(n)
	if err != nil {
		return nil, err
	}
	tests, err := c.asTests([]Expr{v})
	if err != nil {
		return nil, n.Errorf("%v", err)
	}
	test := tests[0]
	return func(row *batch.Rows) bool { return test(row) == yes }, nil
}
