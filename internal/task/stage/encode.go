package stage

import (
	"encoding"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"unicode"
)

// The file has the exported fields that are not zero, much as Go writes them:
//
//	value  = word | string | [type] "{" { field ":" value } "}" | "[" { value } "]"
//
// It is not JSON, whose strings cannot hold a user's bytes unless those are UTF-8.
// It has no tabs, so that it can be pasted into a terminal.
const (
	lineWidth = 100
	// deepestIndent keeps the size of a deep expression from growing with the square of its depth.
	deepestIndent = 30
)

// Encode returns the text of a stage's file, under some lines of comment.
func Encode(s Stage, comments ...string) string {
	s.Version = version
	var text strings.Builder
	for _, comment := range comments {
		text.WriteString("// " + strings.Map(printable, comment) + "\n")
	}
	write(&text, item{value: reflect.ValueOf(s)}, 0)
	return text.String()
}

func printable(r rune) rune {
	if unicode.IsPrint(r) {
		return r
	}
	return '?'
}

// An item is a field or an element.
type item struct {
	name  string // with its colon
	value reflect.Value
}

// write puts an item on one line if it fits, and else each of its parts on their own.
func write(text *strings.Builder, it item, depth int) {
	indent := strings.Repeat("  ", min(depth, deepestIndent))
	if line, fits := inline(it, lineWidth); fits {
		text.WriteString(indent + line + "\n")
		return
	}
	start, parts, end := takeApart(it.value)
	text.WriteString(indent + it.name + start + "\n")
	for _, part := range parts {
		write(text, part, depth+1)
	}
	if end != "" {
		text.WriteString(indent + end + "\n")
	}
}

// inline returns an item as one line, or false as soon as that is longer than room.
func inline(it item, room int) (string, bool) {
	line, parts, end := takeApart(it.value)
	line = it.name + line
	for i, part := range parts {
		if len(line) > room {
			return "", false
		}
		if i > 0 {
			line += " "
		}
		more, fits := inline(part, room-len(line))
		if !fits {
			return "", false
		}
		line += more
	}
	return line + end, len(line) <= room
}

// takeApart returns the parts of a value and what stands round them. One without parts is all start.
func takeApart(v reflect.Value) (start string, parts []item, end string) {
	if marshaler, ok := reflect.TypeAssert[encoding.TextMarshaler](v); ok {
		word, _ := marshaler.MarshalText() // ours cannot fail
		return string(word), nil, ""
	}
	switch v.Kind() {
	case reflect.Interface:
		start, parts, end = takeApart(v.Elem())
		return typeName(v.Elem().Type()) + " " + start, parts, end
	case reflect.Pointer:
		return takeApart(v.Elem())
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() && !value.IsZero() {
				parts = append(parts, item{field.Name + ": ", value})
			}
		}
		return "{", parts, "}"
	case reflect.Slice:
		for _, element := range v.Seq2() {
			parts = append(parts, item{value: element})
		}
		return "[", parts, "]"
	case reflect.String:
		return strconv.Quote(v.String()), nil, ""
	case reflect.Bool:
		return strconv.FormatBool(v.Bool()), nil, ""
	case reflect.Int, reflect.Int64:
		return strconv.FormatInt(v.Int(), 10), nil, ""
	}
	panic(fmt.Sprintf("a stage cannot hold a %v", v.Type())) // a test checks all that is shippable
}

func typeName(t reflect.Type) string { return strings.TrimPrefix(t.String(), "*") }
