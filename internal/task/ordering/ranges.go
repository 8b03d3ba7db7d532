package ordering

import (
	"bytes"
	"os"
	"slices"

	"relstream/hadoop/streaming"
)

// LongestBound is how many bytes of a key decide which reducer gets it.
const LongestBound = 1024

// KeysPerRange is the size of a sample. With that many, twice its share is eight standard deviations for a range.
const KeysPerRange = 64

// AnyBound will do where there are no keys.
const AnyBound = "0"

// TokenOptions makes KeyFieldBasedPartitioner look at a key's token alone.
const TokenOptions = "-k1.1,1.4"

// Ranges deals keys out so that each reducer's all come before the next one's.
type Ranges struct{ bounds, tokens [][]byte }

// NewRanges returns the ranges between some bounds or, if a file is named, between its lines.
func NewRanges(bounds []string, file string) (*Ranges, error) {
	r := &Ranges{}
	for _, bound := range bounds {
		r.bounds = append(r.bounds, []byte(bound))
	}
	if file != "" {
		text, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		r.bounds = bytes.FieldsFunc(text, func(r rune) bool { return r == '\n' })
	}
	for i := range len(r.bounds) + 1 {
		r.tokens = append(r.tokens, token(i, len(r.bounds)+1))
	}
	return r, nil
}

// AppendToken starts a line with what sends its key to the reducer of its range. One range needs nothing.
func (r *Ranges) AppendToken(dst, key []byte) []byte {
	if len(r.bounds) == 0 {
		return dst
	}
	key, _ = streaming.Cut(key) // without its spelling
	part, _ := slices.BinarySearchFunc(r.bounds, key, bytes.Compare)
	return append(dst, r.tokens[part]...)
}

// token returns four bytes which that partitioner sends to reducer i of n. This
// is how a hash partitioner comes to deal out ranges.
func token(i, n int) []byte {
	token := []byte("AAAA")
	rest := (i + n - int(streaming.Hash(0, token))%n) % n
	for at := len(token) - 1; at >= 0; at, rest = at-1, rest/31 {
		token[at] += byte(rest % 31)
	}
	return token
}
