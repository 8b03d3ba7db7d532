// Package input lists a job's files, cuts them into splits and reads the
// records of a split, as Hadoop's text input formats do.
package input

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"relstream/internal/base/snapshot"
	"relstream/internal/base/streamargs"
)

// A Format is an input format.
type Format uint8

// The formats.
const (
	Text Format = iota
	KeyValue
	NLine
)

// A Spec is what a job says about its input.
type Spec struct {
	Patterns                 []string
	Recursive, IgnoreFolders bool

	Maps, MinSize, BlockSize int64

	Format       Format
	Delimiter    string // for Text; "" is any line ending
	KeySeparator byte   // for KeyValue
	LinesPerMap  int64  // for NLine
}

type file struct {
	path   string
	size   int64
	before *snapshot.Snapshot
}

func (s *Spec) list() ([]file, error) {
	var files []file
	for _, pattern := range s.Patterns {
		matches, err := match(pattern)
		if err != nil {
			return nil, fmt.Errorf("-input %s: %w", pattern, err)
		}
		isHidden := func(path string) bool { return streamargs.Hidden(filepath.Base(path)) }
		visible := slices.DeleteFunc(slices.Clone(matches), isHidden)
		switch {
		case len(visible) > 0:
		case len(matches) > 0:
			return nil, fmt.Errorf("input path %s does not exist for Hadoop, "+
				"which ignores names that start with _ or a dot", pattern)
		case streamargs.IsGeneric(pattern):
			return nil, fmt.Errorf("input path %s does not exist: all that follows -input is read as a path, and %s",
				pattern, streamargs.MisplacedAdvice)
		case streamargs.IsGlob(pattern):
			return nil, fmt.Errorf("input pattern %s matches no files", pattern)
		default:
			return nil, fmt.Errorf("input path %s does not exist", pattern)
		}
		for _, path := range visible {
			if files, err = s.add(files, path, 0); err != nil {
				return nil, err
			}
		}
	}
	return files, nil
}

// add appends the file at path, or the files of the folder there.
func (s *Spec) add(files []file, path string, depth int) ([]file, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case info.Mode().IsRegular():
		return append(files, file{path, info.Size(), snapshot.Take(path)}), nil
	case !info.IsDir():
		return nil, fmt.Errorf("input %s is not a regular file; save it to one first", path)
	case depth > 0 && !s.Recursive && s.IgnoreFolders:
		return files, nil
	case depth > 0 && !s.Recursive:
		return nil, fmt.Errorf("not a file: %s; to read subfolders, "+
			"give -D mapreduce.input.fileinputformat.input.dir.recursive=true", path)
	}
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		if !streamargs.Hidden(entry.Name()) && err == nil {
			files, err = s.add(files, filepath.Join(path, entry.Name()), depth+1)
		}
	}
	return files, err
}

// match returns the absolute paths that match a pattern, sorted.
func match(pattern string) ([]string, error) {
	if !filepath.IsAbs(pattern) {
		here, err := os.Getwd()
		if err != nil {
			return nil, err
		}
		pattern = streamargs.EscapeGlob(here) + "/" + pattern
	}
	var matches []string
	for _, alternative := range expandBraces(pattern) {
		glob := filepath.Clean(negation.ReplaceAllString(alternative, "$1[^"))
		found, err := matchBelow("/", strings.Split(glob, "/")[1:])
		if err != nil {
			return nil, err
		}
		matches = append(matches, found...)
	}
	slices.Sort(matches)
	return slices.Compact(matches), nil
}

// matchBelow is filepath.Glob for the parts of a pattern that follow a path,
// except that what cannot be read is an error.
func matchBelow(path string, parts []string) ([]string, error) {
	var err error
	var entries []os.DirEntry
	switch {
	case len(parts) == 0:
		if _, err = os.Lstat(path); err == nil {
			return []string{path}, nil
		}
	case !strings.ContainsAny(parts[0], "*?["):
		return matchBelow(filepath.Join(path, escape.ReplaceAllString(parts[0], "$1")), parts[1:])
	default:
		entries, err = os.ReadDir(path)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
		return nil, err
	}
	var matches []string
	for _, entry := range entries {
		fits, err := filepath.Match(parts[0], entry.Name())
		if fits {
			var below []string
			below, err = matchBelow(filepath.Join(path, entry.Name()), parts[1:])
			matches = append(matches, below...)
		}
		if err != nil {
			return nil, err
		}
	}
	return matches, nil
}

// negation finds [!, which filepath.Match spells [^.
var negation = regexp.MustCompile(`(^|[^\\])\[!`)

var escape = regexp.MustCompile(`(?s)\\(.)`)

// expandBraces writes out each {a,b} of a pattern.
func expandBraces(pattern string) []string {
	var edges []int // of the first group: its braces and the commas between
	for i, depth := 0, 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '\\':
			i++
		case c == '{':
			depth++
			if depth == 1 {
				edges = append(edges, i)
			}
		case c == ',' && depth == 1:
			edges = append(edges, i)
		case c == '}' && depth > 1:
			depth--
		case c == '}' && depth == 1:
			var patterns []string
			for n, edge := range append(edges[1:], i) {
				patterns = append(patterns, expandBraces(pattern[:edges[0]]+pattern[edges[n]+1:edge]+pattern[i+1:])...)
			}
			return patterns
		}
	}
	return []string{pattern}
}
