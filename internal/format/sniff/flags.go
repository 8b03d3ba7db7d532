package sniff

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"relstream/internal/base/command"
	"relstream/internal/core/ident"
	"relstream/internal/core/value"
	"relstream/internal/format/delimited"
)

// maxExtraLines is the limit of --footer and --header-rows.
const maxExtraLines = 1000

// Flags collects reading options, each for all tables or, as NAME=VALUE, for one.
type Flags struct{ given []option }

type option struct {
	flag, text string
	isSwitch   bool
}

// Declare returns the options that users give.
func (f *Flags) Declare() []cli.Flag {
	return []cli.Flag{
		f.flag("separator", "fields are separated by `SEP`: tab, comma, semicolon, bar, blanks, \\x01 or any text"),
		f.flag("quote", "`HOW` a quote is written inside quotes: double, backslash, or none if quotes are text"),
		f.toggle("header", "the first row is a header (--header=NAME for one table)"),
		f.toggle("no-header", "the first row is data"),
		f.flag("header-rows", "the header has `N` rows, of which the first names the columns"),
		f.flag("footer", "the last `N` lines of each file are no rows"),
		f.flag("encoding", "decode the input from `CHARSET`, such as gbk or latin1"),
		f.flag("null", "`TEXT` is null, as the empty field and \\N are; may be repeated"),
		f.flag("decimal", "numbers have this decimal `MARK`: point (1,234.50) or comma (1.234,50)"),
		f.flag("types", "columns have these `TYPES`, as in zip=text,day=date:dmy"),
	}
}

func (f *Flags) flag(name, usage string) cli.Flag {
	return command.Func(name, usage, func(text string) error {
		f.given = append(f.given, option{flag: name, text: text})
		return nil
	})
}

func (f *Flags) toggle(name, usage string) cli.Flag {
	return command.Switch(name, usage, func(text string) error {
		f.given = append(f.given, option{flag: name, text: text, isSwitch: true})
		return nil
	})
}

// Settings are one table's options and, if --width was given, its whole layout.
type Settings struct {
	Options
	Layout *delimited.Layout
}

// For returns the settings of one of a command's tables.
func (f *Flags) For(name string, tables []string) (Settings, error) {
	var s Settings
	var stated statedLayout
	for _, own := range []bool{false, true} { // a table's own options win
		for _, o := range f.given {
			target, text, err := o.target(tables)
			applies := !own && target == "" || own && target != "" && ident.Same(target, name)
			switch {
			case err != nil || !applies:
			case o.flag == "types":
				var more []Declaration
				more, err = parseDeclarations(text, name, tables)
				s.Types = append(s.Types, more...)
			default:
				err = cmp.Or(s.set(o.flag, text), stated.set(o.flag, text))
			}
			if err != nil {
				return s, fmt.Errorf("--%s %s: %w", o.flag, o.text, err)
			}
		}
	}
	var err error
	s.Layout, err = stated.complete(s.Options)
	return s, err
}

// target splits an option into the table that it is for, if any, and its value.
func (o option) target(tables []string) (name, text string, err error) {
	name, text, cut := strings.Cut(o.text, "=")
	known := ident.Has(tables, name)
	holdsAnyText := o.flag == "title" || o.flag == "footer-line" || o.flag == "names"
	switch {
	case o.isSwitch && o.text == "true":
		return "", "", nil
	case o.isSwitch:
	case o.flag == "types":
		if first, _, _ := strings.Cut(text, ","); !known || !strings.Contains(first, "=") {
			return "", o.text, nil
		}
	case !cut || name == "" || !known && (text == "" || holdsAnyText):
		return "", o.text, nil
	}
	if !known {
		return "", "", fmt.Errorf("no table is named %q; the tables are %s", name, strings.Join(tables, ", "))
	}
	return name, text, nil
}

func (o *Options) set(flag, text string) (err error) {
	switch flag {
	case "separator":
		o.Separator, err = delimited.ParseSeparator(text)
	case "quote":
		o.Quote, err = choose(text, delimited.DoubleQuotes, delimited.BackslashQuotes, delimited.NoQuotes)
	case "header":
		o.Header = HasHeader
	case "no-header":
		o.Header = NoHeader
	case "header-rows":
		o.Header = HasHeader
		o.HeaderRows, err = parseCount(text, 1)
	case "footer":
		o.Footer = new(int)
		*o.Footer, err = parseCount(text, 0)
	case "encoding":
		o.Encoding, err = text, delimited.CheckEncoding(text)
	case "null":
		o.Nulls = append(o.Nulls, text)
	case "decimal":
		text = cmp.Or(map[string]string{".": "point", ",": "comma"}[text], text)
		o.Decimal, err = choose(text, value.Point, value.Comma)
	}
	return err
}

func choose[T ~string](text string, choices ...T) (T, error) {
	var words []string
	for _, choice := range choices {
		if strings.EqualFold(text, string(choice)) {
			return choice, nil
		}
		words = append(words, string(choice))
	}
	return "", errors.New("choose " + strings.Join(words, " or "))
}

func parseCount(text string, least int) (int, error) {
	n, err := strconv.Atoi(text)
	if err != nil || n < least || n > maxExtraLines {
		return 0, fmt.Errorf("want a number from %d to the limit of %d", least, maxExtraLines)
	}
	return n, nil
}
