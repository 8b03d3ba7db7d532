package sniff

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"relstream/internal/core/ident"
	"relstream/internal/core/value"
	"relstream/internal/format/delimited"
)

// A Declaration is one item of --types.
type Declaration struct {
	Column string // a name or a position
	Type   value.Type
}

// parseDeclarations reads items such as zip=text. One that starts with the name
// of one of the command's tables and a dot is only for that table.
func parseDeclarations(text, own string, tables []string) ([]Declaration, error) {
	var declarations []Declaration
	for _, item := range ident.Split(text) {
		at := strings.LastIndexByte(item, '=')
		if at < 0 {
			return nil, errors.New("want COLUMN=TYPE, as in zip=text,day=date")
		}
		t, err := value.ParseType(item[at+1:])
		if err != nil {
			return nil, err
		}
		name := strings.TrimSpace(item[:at])
		if qualifier, rest, ok := strings.Cut(name, "."); ok && ident.Has(tables, qualifier) {
			name = rest
			if !ident.Same(qualifier, own) {
				continue
			}
		}
		declarations = append(declarations, Declaration{Column: delimited.HeaderName([]byte(name), false), Type: t})
	}
	return declarations, nil
}

// CheckDeclarations returns an error if one is for no column of any of a command's tables.
func CheckDeclarations(declarations []Declaration, layouts []*delimited.Layout) error {
	for _, d := range declarations {
		if !slices.ContainsFunc(layouts, d.finds) {
			return fmt.Errorf("--types: there is no column %q", d.Column)
		}
	}
	return nil
}

func (d Declaration) finds(l *delimited.Layout) bool {
	for i := range l.Width {
		if d.isFor(i, l.Names) {
			return true
		}
	}
	return false
}

func (d Declaration) isFor(column int, names []string) bool {
	position, err := strconv.Atoi(strings.TrimPrefix(d.Column, "$"))
	if err == nil && !ident.Has(names, d.Column) {
		return position == column+1
	}
	return column < len(names) && ident.Same(names[column], d.Column)
}

// declared returns the last type that --types gives a column.
func (o *Options) declared(column int, names []string) (t value.Type, found bool) {
	for _, d := range o.Types {
		if d.isFor(column, names) {
			t, found = d.Type, true
		}
	}
	return t, found
}

// IsByPosition reports whether the declaration can do without a header.
func (d Declaration) IsByPosition() bool {
	_, err := strconv.Atoi(strings.TrimPrefix(d.Column, "$"))
	return err == nil
}
