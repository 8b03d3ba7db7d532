package sniff

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"relstream/internal/core/ident"
	"relstream/internal/core/value"
	"relstream/internal/format/delimited"
)

// DeclareLayout returns the options with which a verb tells a mapper all that it found.
func (f *Flags) DeclareLayout() []cli.Flag {
	return []cli.Flag{
		f.flag("width", "the table has `N` columns (N+M: and M empty ones after them); nothing is guessed"),
		f.flag("names", "with --width: the header's `NAMES`, between commas (\\, is a comma)"),
		f.flag("column-types", "with --width: the `TYPES` of all columns, between commas; number*3 is three"),
		f.flag("title", "with --width: skip this `LINE`"),
		f.flag("footer-line", "with --width: skip this `LINE` too"),
		f.flag("comments", "with --width: skip `WHICH` lines that start with #: those of odd width, or all"),
		f.flag("rest", "with --width 2 and blanks: the `PART` that is one column, after-first or before-last"),
		f.toggle("padded", "with --width and tabs: blanks round a field are padding"),
		f.toggle("ragged", "with --width: a short row ends in nulls"),
		f.toggle("find-footer", "with --width: look for a footer at the end of each file"),
		f.toggle("find-header", "with --names: fail on a file that starts with another header"),
		f.toggle("exact", "with --width: the input is a verb's output, so trim and skip nothing"),
		f.toggle("unescape", "with --exact: read \\t, \\n, \\r and \\\\ as one byte each"),
	}
}

// A statedLayout is what the options of DeclareLayout say.
type statedLayout struct {
	delimited.Layout
	isStated bool
	types    []*value.Type
}

func (s *statedLayout) set(flag, text string) (err error) {
	switch flag {
	case "width":
		s.isStated, err = true, s.setWidth(text)
	case "names":
		s.Names = append(s.Names, ident.Split(text)...)
	case "column-types":
		err = s.addTypes(text)
	case "title":
		s.Titles = append(s.Titles, text)
	case "footer-line":
		s.Footers = append(s.Footers, text)
	case "comments":
		s.Comments, err = choose(text, delimited.OddComments, delimited.AllComments)
	case "rest":
		s.Rest, err = choose(text, delimited.AfterFirst, delimited.BeforeLast)
	case "padded":
		s.Padded = true
	case "ragged":
		s.Ragged = true
	case "find-footer":
		s.Footer = delimited.UnseenFooter
	case "find-header":
		s.Unsampled = true
	case "exact":
		s.Exact = true
	case "unescape":
		s.Escaped = true
	}
	return err
}

func (s *statedLayout) setWidth(text string) error {
	tooMany := fmt.Errorf("want a number of columns, %d at most", delimited.MaxColumns)
	widthText, spareText, _ := strings.Cut(text, "+")
	width, err := strconv.ParseUint(widthText, 10, 16)
	if err != nil {
		return tooMany
	}
	spare, err := strconv.ParseUint("0"+spareText, 10, 16)
	if err != nil || width+spare > delimited.MaxColumns {
		return tooMany
	}
	s.Width, s.Spare = int(width), int(spare)
	return nil
}

func (s *statedLayout) addTypes(text string) error {
	types, err := value.ParseTypes(text, delimited.MaxColumns)
	for i := range types {
		s.types = append(s.types, &types[i])
	}
	return err
}

// complete returns the layout with the user's options applied, or nil if none was stated.
func (s *statedLayout) complete(o Options) (*delimited.Layout, error) {
	switch {
	case !s.isStated:
		return nil, nil
	case s.Names != nil && len(s.Names) != s.Width:
		return nil, fmt.Errorf("--names has %d names but --width is %d", len(s.Names), s.Width)
	case s.types != nil && len(s.types) != s.Width:
		return nil, fmt.Errorf("--column-types has %d types but --width is %d", len(s.types), s.Width)
	}
	l, usual := s.Layout, cmp.Or(o.Separator, delimited.Tab).Dialect()
	l.Separator, l.Quote, l.Padded = usual.Separator, cmp.Or(o.Quote, usual.Quote), s.Padded || usual.Padded
	l.Encoding = o.Encoding
	if o.Footer != nil {
		l.Footer = *o.Footer
	}
	Retype(&l, s.types, nil, o)
	return &l, nil
}

// Args returns the flags that give a mapper a layout for the named table.
func Args(l *delimited.Layout, name string) []string {
	var args []string
	add := func(flag string, values ...string) {
		for _, text := range values {
			if text != "" || flag == "names" {
				args = append(args, "--"+flag+"="+name+"="+text)
			}
		}
	}
	toggle := func(flag string, on bool) {
		if on {
			args = append(args, "--"+flag+"="+name+"=")
		}
	}
	width := strconv.Itoa(l.Width)
	if l.Spare > 0 {
		width += "+" + strconv.Itoa(l.Spare)
	}
	add("width", width)
	toggle("exact", l.Exact)
	toggle("unescape", l.Escaped)
	if usual := l.Separator.Dialect(); !l.Exact && l.Width > 0 {
		add("separator", l.Separator.String())
		toggle("padded", l.Padded && !usual.Padded)
		if l.Quote != usual.Quote {
			add("quote", string(l.Quote))
		}
	}
	add("rest", string(l.Rest))
	toggle("ragged", l.Ragged)
	add("names", ident.Join(l.Names)...)
	add("column-types", value.FormatTypes(l.Types)...)
	add("title", l.Titles...)
	add("comments", string(l.Comments))
	add("footer-line", l.Footers...)
	toggle("find-footer", l.Footer == delimited.UnseenFooter)
	toggle("find-header", l.Unsampled)
	if l.Footer > 0 {
		add("footer", strconv.Itoa(l.Footer))
	}
	add("encoding", l.Encoding)
	add("null", l.Type(0).Nulls...)
	return args
}
