package value

import (
	"bytes"

	"relstream/hadoop/streaming"
)

// Between operators a row is a line: its fields with tabs between them. So that
// a field can hold any byte, four of them are written as Escape and a code, in
// a way that keeps their order. Only the writer of a format undoes this.
const (
	Escape = '\v'

	literal   = '.' // stands for no byte, and says that the field is a text even if it reads as null
	firstByte = '1' // up to '4', for each of escapedBytes

	// Separator, after Escape, stands between the columns of a key.
	Separator = '0'
	// SpellingMark, after Escape, starts the spelling of a key.
	SpellingMark = '5'
)

const escapedBytes = "\t\n\v\r"

var escapeCodes = [256]byte{'\t': firstByte, '\n': firstByte + 1, '\v': firstByte + 2, '\r': firstByte + 3}

// NeedsEscapes reports whether text has a byte that a line cannot hold as it is.
func NeedsEscapes(text []byte) bool {
	for _, c := range text {
		if c <= '\r' && escapeCodes[c] != 0 {
			return true
		}
	}
	return false
}

// AppendEscaped appends text as a line holds it.
func AppendEscaped(dst, text []byte) []byte {
	if !NeedsEscapes(text) {
		return streaming.Append(dst, text)
	}
	for _, c := range text {
		if code := escapeCodes[c]; code != 0 {
			dst = append(dst, Escape, code)
		} else {
			dst = append(dst, c)
		}
	}
	return dst
}

// AppendText is AppendEscaped for a value that is not null. It appends something even if text is empty.
func AppendText(dst, text []byte) []byte {
	if len(text) == 0 {
		return AppendLiteralMark(dst)
	}
	return AppendEscaped(dst, text)
}

// AppendLiteralMark starts a field that is a text even if it reads as null.
func AppendLiteralMark(dst []byte) []byte { return append(dst, Escape, literal) }

// HasLiteralMark reports whether a field starts with what AppendLiteralMark appends.
func HasLiteralMark(field []byte) bool {
	return len(field) > 1 && field[0] == Escape && field[1] == literal
}

// Unescaped returns the byte that a code after Escape stands for, or false if it stands for none.
func Unescaped(code byte) (byte, bool) {
	if i := int(code - firstByte); i < len(escapedBytes) {
		return escapedBytes[i], true
	}
	return 0, false
}

// AppendUnescaped undoes AppendEscaped and AppendText.
func AppendUnescaped(dst, field []byte) []byte {
	for {
		before, after, _ := bytes.Cut(field, []byte{Escape})
		dst = append(dst, before...)
		if len(after) == 0 {
			return dst
		}
		if c, ok := Unescaped(after[0]); ok {
			dst = append(dst, c)
		}
		field = after[1:]
	}
}

// ReadLiteral returns the value of a field that had a literal mark.
func (r *Reader) ReadLiteral(field []byte) Value {
	if r.IsNull(field) {
		return Of(Text, field)
	}
	return r.Read(field)
}
