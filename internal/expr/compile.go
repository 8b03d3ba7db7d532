package expr

import (
	"errors"
	"fmt"

	"relstream/internal/decimal"
	"relstream/internal/table"
)

// A Type is what is known of a value before any row is read.
type Type uint8

// The types.
const (
	Null   Type = iota
	Number      // compares as a number
	Text        // compares as bytes
	Field       // a column's value, which may be either
	Condition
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
	// BytesFunc gives a value as a field holds it, or nil for null, valid until its next call.
	BytesFunc func(*table.Rows) []byte
	// NumberFunc gives a value as a number.
	NumberFunc func(*table.Rows) decimal.Number
	testFunc   func(*table.Rows) truth
)

// A Value is a compiled expression.
type Value struct {
	Type  Type
	Label string // for messages
	Bytes BytesFunc

	number  NumberFunc // if Type is Number
	test    testFunc   // if Type is Condition
	literal bool
	plain   int // one more than the column, if it is one with no spellings of its own
}

// A Compiler compiles expressions over one schema. A value that cannot be
// worked out for a row is null, and leaves the reason in Fault.
type Compiler struct {
	Schema *Schema
	Fault  error
	// Lookup, if set, may supply the value of a node, as for an aggregate's result.
	Lookup func(*Node) (Value, bool)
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

// Output compiles one column of a list.
func (c *Compiler) Output(o Output) (Value, error) {
	if o.Node == nil {
		return c.Column(o.Column), nil
	}
	return c.Compile(o.Node)
}

// Outputs compiles the columns of a list.
func (c *Compiler) Outputs(outputs []Output) ([]Value, error) {
	values := make([]Value, len(outputs))
	for i, o := range outputs {
		var err error
		if values[i], err = c.Output(o); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// Column returns a column's value: nil if null, and a number in its plain spelling.
func (c *Compiler) Column(column int) Value {
	values := c.Schema.Columns[column].Values
	v := Value{Type: Field, Label: c.Schema.Label(column)}
	v.Bytes = func(row *table.Rows) []byte {
		if field := row.Field(column); !values.IsNull(field) {
			return field
		}
		return nil
	}
	if values.Decimal == "" {
		if values.Nulls == nil {
			v.plain = column + 1
		}
		return v
	}
	typed := v.Bytes
	var buf []byte
	v.Bytes = func(row *table.Rows) []byte {
		field := typed(row)
		var ok bool
		if buf, ok = values.Decimal.AppendPlain(buf[:0], field); ok {
			return buf
		}
		if values.Decimal == decimal.Comma && decimal.IsNumber(field) {
			c.fault("%s is %s, which has a decimal point in spite of --decimal comma", v.Label, table.Excerpt(field))
		}
		return field
	}
	return v
}

// Compile compiles an expression.
func (c *Compiler) Compile(n *Node) (Value, error) {
	if c.Lookup != nil {
		if v, ok := c.Lookup(n); ok {
			return v, nil
		}
	}
	if n.op == opColumn {
		column, err := c.Schema.Resolve(n.ref)
		if err != nil {
			return Value{}, n.Errorf("%v", err)
		}
		return c.Column(column), nil
	}
	if _, known := functions[n.text]; n.op == opCall && !known {
		return Value{}, unknownFunction(n)
	}
	args := make([]Value, len(n.Args))
	for i, arg := range n.Args {
		var err error
		if args[i], err = c.Compile(arg); err != nil {
			return Value{}, err
		}
	}
	v, err := c.apply(n, args)
	if err != nil {
		return v, n.Errorf("%v", err)
	}
	v.Label = n.Text()
	return v, nil
}

func (c *Compiler) apply(n *Node, args []Value) (Value, error) {
	switch n.op {
	case opNumber:
		number := decimal.Parse([]byte(n.text))
		if !number.Valid() {
			return Value{}, errors.New("this is not a number")
		}
		v := NumberValue(func(*table.Rows) decimal.Number { return number })
		v.literal = true
		return v, nil
	case opText:
		text := append([]byte{}, table.EscapeBreaks(n.text)...)
		return Value{Type: Text, Bytes: func(*table.Rows) []byte { return text }, literal: true}, nil
	case opNull:
		return Value{Bytes: func(*table.Rows) []byte { return nil }}, nil
	case opTruth:
		t := truthOf(n.text == "true")
		return conditionValue(func(*table.Rows) truth { return t }), nil
	case opCall:
		return c.call(n, args)
	case opNegate, opArithmetic:
		return c.arithmetic(n.text, args)
	case opCase:
		return c.caseOf(args)
	default:
		test, err := c.predicate(n, args)
		return conditionValue(test), err
	}
}

// NumberValue returns a value of type Number.
func NumberValue(number NumberFunc) Value {
	var buf []byte
	return Value{Type: Number, number: number, Bytes: func(row *table.Rows) []byte {
		if buf = number(row).Append(buf[:0]); len(buf) == 0 {
			return nil
		}
		return buf
	}}
}

func conditionValue(test testFunc) Value {
	words := [...][]byte{no: []byte("false"), unknown: nil, yes: []byte("true")}
	return Value{Type: Condition, test: test, Bytes: func(row *table.Rows) []byte { return words[test(row)] }}
}

// AsNumber reads a value as a number. Text that is none is a fault of its row.
func (c *Compiler) AsNumber(v Value) (NumberFunc, error) {
	switch {
	case v.Type == Number:
		return v.number, nil
	case v.Type == Condition, v.literal && !decimal.IsNumber(v.Bytes(nil)):
		return nil, fmt.Errorf("%s is not a number", v.Label)
	case v.plain > 0:
		column := v.plain - 1
		return func(row *table.Rows) decimal.Number {
			n := decimal.Parse(row.Field(column))
			if !n.Valid() {
				c.notNumber(v.Label, v.Bytes(row))
			}
			return n
		}, nil
	}
	return func(row *table.Rows) decimal.Number {
		text := v.Bytes(row)
		n := decimal.Parse(text)
		if !n.Valid() {
			c.notNumber(v.Label, text)
		}
		return n
	}, nil
}

func (c *Compiler) notNumber(label string, text []byte) {
	switch quoted := table.Excerpt(text); {
	case len(text) == 0:
	case decimal.NeedsMark(text):
		c.fault("%s is %s, which is not a plain number; %s", label, quoted, DecimalAdvice)
	case table.IsISODate(text) || table.IsOtherDate(text):
		c.fault("%s is %s, which is a date and not a number; write a date as '2024-01-31', or see year(), date() and --null", label, quoted)
	default:
		c.fault("%s is %s, which is not a number; if it stands for a missing value, give --null %s", label, quoted, quoted)
	}
}

// DecimalAdvice is the remedy for a number with commas.
const DecimalAdvice = "give --decimal comma (as in 1.234,50) or --decimal point (as in 1,234.50)"

func (c *Compiler) numbers(values []Value) ([]NumberFunc, error) {
	numbers := make([]NumberFunc, len(values))
	for i, v := range values {
		var err error
		if numbers[i], err = c.AsNumber(v); err != nil {
			return nil, err
		}
	}
	return numbers, nil
}

func (c *Compiler) arithmetic(operator string, args []Value) (Value, error) {
	numbers, err := c.numbers(args)
	if err != nil {
		return Value{}, err
	}
	left, right := NumberFunc(func(*table.Rows) decimal.Number { return decimal.FromInt(0) }), numbers[len(numbers)-1]
	if len(numbers) == 2 {
		left = numbers[0]
	}
	apply := map[string]func(a, b decimal.Number) decimal.Number{"+": decimal.Add, "-": decimal.Sub, "*": decimal.Mul, "/": decimal.Div}[operator]
	return NumberValue(func(row *table.Rows) decimal.Number {
		n := apply(left(row), right(row))
		if n.Oversized() {
			c.fault("a result of %s has more than the limit of %d digits", operator, decimal.MaxDigits)
			return decimal.Number{}
		}
		return n
	}), nil
}

// commonType is the type of a choice among values.
func commonType(values []Value) Type {
	common := Null
	for _, v := range values {
		if common == Null {
			common = v.Type
		} else if v.Type != Null && v.Type != common {
			common = Field
		}
	}
	return common
}

// choose returns the value that pick selects for each row.
func (c *Compiler) choose(values []Value, pick func(*table.Rows) int) (Value, error) {
	switch common := commonType(values); common {
	case Number:
		numbers, err := c.numbers(values)
		return NumberValue(func(row *table.Rows) decimal.Number { return numbers[pick(row)](row) }), err
	case Condition:
		tests, err := asTests(values)
		return conditionValue(func(row *table.Rows) truth { return tests[pick(row)](row) }), err
	default:
		return Value{Type: common, Bytes: func(row *table.Rows) []byte { return values[pick(row)].Bytes(row) }}, nil
	}
}

func (c *Compiler) caseOf(args []Value) (Value, error) {
	var whens, results []Value
	for ; len(args) > 1; args = args[2:] {
		whens, results = append(whens, args[0]), append(results, args[1])
	}
	tests, err := asTests(whens)
	if err != nil {
		return Value{}, err
	}
	return c.choose(append(results, args[0]), func(row *table.Rows) int {
		for i, test := range tests {
			if test(row) == yes {
				return i
			}
		}
		return len(tests)
	})
}

// Filter compiles a condition. A nil node passes every row.
func (c *Compiler) Filter(n *Node) (func(*table.Rows) bool, error) {
	if n == nil {
		return func(*table.Rows) bool { return true }, nil
	}
	v, err := c.Compile(n)
	if err != nil {
		return nil, err
	}
	tests, err := asTests([]Value{v})
	if err != nil {
		return nil, n.Errorf("%v", err)
	}
	test := tests[0]
	return func(row *table.Rows) bool { return test(row) == yes }, nil
}
