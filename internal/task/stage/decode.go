package stage

import (
	"encoding"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"text/scanner"
	"unicode"
)

// Decode reads what Encode returned.
func Decode(text string) (*Stage, error) {
	s, d := &Stage{}, newDecoder(text)
	err := d.value(reflect.ValueOf(s).Elem())
	if err == nil {
		err = d.expect("")
	}
	switch {
	case s.Version != version && s.Version != 0:
		return nil, fmt.Errorf("the stage is of version %d, and this release reads version %d; "+
			"install all binaries from one release", s.Version, version)
	case err != nil:
		return nil, fmt.Errorf("not a stage of this release: line %d: %w", d.Line, err)
	case s.Inputs == nil || s.Output == nil:
		return nil, errors.New("the stage lacks its inputs or its output")
	}
	return s, nil
}

// A decoder has a method for each rule of the grammar in encode.go.
type decoder struct {
	scanner.Scanner
	token string // the next one, or "" at the end
}

func newDecoder(text string) *decoder {
	d := &decoder{}
	d.Init(strings.NewReader(text))
	d.Mode = scanner.ScanIdents | scanner.ScanStrings | scanner.ScanComments | scanner.SkipComments
	d.IsIdentRune = func(r rune, _ int) bool {
		return r == '.' || r == '-' || unicode.IsLetter(r) || unicode.IsDigit(r)
	}
	d.Error = func(*scanner.Scanner, string) {} // a damaged token fails where it is used
	d.take()
	return d
}

func (d *decoder) take() string {
	token := d.token
	d.Scan()
	d.token = d.TokenText()
	return token
}

func (d *decoder) expect(token string) error {
	if d.token != token {
		return fmt.Errorf("unexpected %q", d.token)
	}
	d.take()
	return nil
}

func (d *decoder) value(v reflect.Value) error {
	if unmarshaler, ok := reflect.TypeAssert[encoding.TextUnmarshaler](v.Addr()); ok {
		return unmarshaler.UnmarshalText([]byte(d.take()))
	}
	switch v.Kind() {
	case reflect.Interface:
		return d.typed(v)
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		return d.value(v.Elem())
	case reflect.Struct:
		return d.between("{", "}", func() error { return d.field(v) })
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 0, 0))
		return d.between("[", "]", func() error {
			v.Set(reflect.Append(v, reflect.Zero(v.Type().Elem())))
			return d.value(v.Index(v.Len() - 1))
		})
	case reflect.String:
		text, err := strconv.Unquote(d.take())
		v.SetString(text)
		return err
	case reflect.Bool:
		isTrue, err := strconv.ParseBool(d.take())
		v.SetBool(isTrue)
		return err
	}
	n, err := strconv.ParseInt(d.take(), 10, 64)
	v.SetInt(n)
	return err
}

// typed reads an operator or a format.
func (d *decoder) typed(v reflect.Value) error {
	name := d.take()
	i := slices.IndexFunc(shippable, func(sample any) bool { return typeName(reflect.TypeOf(sample)) == name })
	if i < 0 || !reflect.TypeOf(shippable[i]).AssignableTo(v.Type()) {
		return fmt.Errorf("%q is no %v", name, v.Type())
	}
	own := reflect.New(reflect.TypeOf(shippable[i])).Elem()
	err := d.value(own)
	v.Set(own)
	return err
}

func (d *decoder) field(v reflect.Value) error {
	name := d.take()
	field := v.FieldByName(name)
	if !field.CanSet() {
		return fmt.Errorf("%v has no field %q", v.Type(), name)
	}
	if err := d.expect(":"); err != nil {
		return err
	}
	return d.value(field)
}

func (d *decoder) between(start, end string, part func() error) error {
	err := d.expect(start)
	for err == nil && d.token != end {
		err = part()
	}
	if err != nil {
		return err
	}
	return d.expect(end)
}
