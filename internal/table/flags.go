package table

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"relstream/internal/command"
	"relstream/internal/decimal"
)

// Flags collects reading options, each for all tables or, as NAME=VALUE, for one.
type Flags struct{ given []option }

type option struct{ flag, text string }

// Declare returns the options that users give.
func (f *Flags) Declare() []cli.Flag {
	return []cli.Flag{
		command.Func("separator", "fields are separated by `SEP`: tab, comma, semicolon, bar, blanks, \\x01 or any text", f.collect("separator")),
		command.Switch("header", "the first row is a header (--header=NAME for one table)", f.collect("header")),
		command.Switch("no-header", "the first row is data", f.collect("no-header")),
		command.Func("encoding", "decode the input from `CHARSET`, such as gbk or latin1", f.collect("encoding")),
		command.Func("null", "`TEXT` is null, as the empty field and \\N are; may be repeated", f.collect("null")),
		command.Func("decimal", "numbers have this decimal `MARK`: point (1,234.50) or comma (1.234,50)", f.collect("decimal")),
	}
}

// DeclareLayout returns the options with which a verb tells a mapper all that it found.
func (f *Flags) DeclareLayout() []cli.Flag {
	return []cli.Flag{
		command.Func("width", "the table has `N` columns (N+M: and M empty ones after them); nothing is guessed", f.collect("width")),
		command.Func("names", "with --width: the header's `NAMES`, between commas (\\, is a comma)", f.collect("names")),
		command.Func("title", "with --width: skip this `LINE`", f.collect("title")),
		command.Func("rest", "with --width 2 and blanks: the `PART` that is one column, after-first or before-last", f.collect("rest")),
		command.Switch("exact", "with --width: the input is a verb's output, so trim and skip nothing", f.collect("exact")),
	}
}

func (f *Flags) collect(flag string) func(string) error {
	return func(text string) error {
		f.given = append(f.given, option{flag, text})
		return nil
	}
}

// Settings are one table's options and, if --width was given, its whole layout.
type Settings struct {
	Options
	Layout *Layout
}

// For returns the settings of one of a command's tables.
func (f *Flags) For(name string, tables []string) (Settings, error) {
	var s Settings
	var l Layout
	for _, own := range []bool{false, true} { // a table's own options win
		for _, o := range f.given {
			target, value, err := o.target(tables)
			if err == nil && (target != "") == own && (!own || SameName(target, name)) {
				err = s.set(&l, o.flag, value)
			}
			if err != nil {
				return s, fmt.Errorf("--%s %s: %w", o.flag, o.text, err)
			}
		}
	}
	if s.Layout != nil {
		l.Values, l.Separator, l.Encoding = s.Values, cmp.Or(s.Separator, Tab), s.Encoding
		if l.Names != nil && len(l.Names) != l.Width {
			return s, fmt.Errorf("--names has %d names but --width is %d", len(l.Names), l.Width)
		}
	}
	return s, nil
}

// target splits an option into the table that it is for, if any, and its value.
func (o option) target(tables []string) (name, value string, err error) {
	known := func(name string) bool {
		return slices.ContainsFunc(tables, func(table string) bool { return SameName(table, name) })
	}
	name, value, cut := strings.Cut(o.text, "=")
	switch {
	case o.flag == "header" || o.flag == "no-header" || o.flag == "exact":
		if o.text == "true" {
			return "", "", nil
		}
	case !cut || name == "" || !known(name) && (value == "" || o.flag == "title" || o.flag == "names"):
		return "", o.text, nil
	}
	if !known(name) {
		return "", "", fmt.Errorf("no table is named %q; the tables are %s", name, strings.Join(tables, ", "))
	}
	return name, value, nil
}

func (s *Settings) set(l *Layout, flag, value string) (err error) {
	switch flag {
	case "separator":
		s.Separator, err = ParseSeparator(value)
	case "header":
		s.Header = Yes
	case "no-header":
		s.Header = No
	case "encoding":
		s.Encoding = value
		_, err = lookUpEncoding(value)
	case "null":
		s.Nulls = append(s.Nulls, value)
	case "decimal":
		marks := map[string]decimal.Mark{"point": decimal.Point, ".": decimal.Point, "comma": decimal.Comma, ",": decimal.Comma}
		if s.Decimal = marks[strings.ToLower(value)]; s.Decimal == "" {
			err = errors.New("choose point or comma")
		}
	case "width":
		s.Layout = l
		err = l.setWidth(value)
	case "names":
		l.Names = append(l.Names, SplitNames(value)...)
	case "title":
		l.Titles = append(l.Titles, value)
	case "rest":
		if l.Rest = Rest(value); l.Rest != AfterFirst && l.Rest != BeforeLast {
			err = fmt.Errorf("choose %s or %s", AfterFirst, BeforeLast)
		}
	case "exact":
		l.Exact = true
	}
	return err
}

func (l *Layout) setWidth(text string) error {
	width, spare, _ := strings.Cut(text, "+")
	w, err1 := strconv.ParseUint(width, 10, 16)
	s, err2 := strconv.ParseUint("0"+spare, 10, 16)
	if l.Width, l.Spare = int(w), int(s); err1 != nil || err2 != nil || l.Width+l.Spare > MaxColumns {
		return fmt.Errorf("want a number of columns, %d at most", MaxColumns)
	}
	return nil
}

// Args returns the flags that give a mapper this layout for the named table.
func (l *Layout) Args(name string) []string {
	var args []string
	add := func(flag string, values ...string) {
		for _, value := range values {
			if value != "" || flag == "names" {
				args = append(args, "--"+flag+"="+name+"="+value)
			}
		}
	}
	width := strconv.Itoa(l.Width)
	if l.Spare > 0 {
		width += "+" + strconv.Itoa(l.Spare)
	}
	add("width", width)
	if l.Exact {
		args = append(args, "--exact="+name+"=")
	} else if l.Width > 0 {
		add("separator", l.Separator.String())
	}
	add("rest", string(l.Rest))
	add("names", JoinNames(l.Names)...)
	add("title", l.Titles...)
	add("encoding", l.Encoding)
	add("null", l.Nulls...)
	add("decimal", string(l.Decimal))
	return args
}

// JoinNames writes names as values that SplitNames reads, each short enough to be one argument.
func JoinNames(names []string) []string {
	var values []string
	var value strings.Builder
	escape := strings.NewReplacer(`\`, `\\`, ",", `\,`)
	for i, name := range names {
		value.WriteString(escape.Replace(name))
		if i == len(names)-1 || value.Len() > 16<<10 {
			values = append(values, value.String())
			value.Reset()
		} else {
			value.WriteByte(',')
		}
	}
	return values
}

// SplitNames reads names between commas, where a backslash protects the next byte.
func SplitNames(text string) []string {
	var names []string
	var name []byte
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] == ',':
			names, name = append(names, string(name)), nil
			continue
		case text[i] == '\\' && i+1 < len(text):
			i++
		}
		name = append(name, text[i])
	}
	return append(names, string(name))
}
