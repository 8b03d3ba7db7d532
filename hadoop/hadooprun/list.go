package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"relstream/internal/base/streamargs"
	"relstream/internal/query/catalog"
)

// List implements catalog.Remote with one hadoop fs -ls. The marker file is listed between the queries.
func (c *client) List(ctx context.Context, queries []catalog.Query) ([]catalog.Listing, error) {
	answers := make([]catalog.Listing, len(queries))
	var withScheme, onDefault []*question
	for i, q := range queries {
		switch asked := (&question{Query: q, answer: &answers[i]}); {
		case q.Glob && strings.Contains(q.Path, "**"):
			return nil, fmt.Errorf("%s: to Hadoop ** is only *; name the folder, to read all beneath it", q.Path)
		case streamargs.Scheme(q.Path) != "":
			withScheme = append(withScheme, asked)
		default:
			onDefault = append(onDefault, asked)
		}
	}
	// If a file of ours is on the default file system, that is this machine's, which we can list ourselves.
	probe := &question{Query: catalog.Query{Path: c.logging}, answer: &catalog.Listing{}}
	questions := withScheme
	if onDefault != nil {
		questions = slices.Concat(withScheme, []*question{probe}, onDefault)
	}
	args := []string{"-ls", "-R", localFile(c.marker)}
	for _, q := range questions {
		args = append(args, q.arg(), localFile(c.marker))
	}
	out, err := c.startFS(ctx, args...)
	if err != nil {
		return nil, err
	}
	defer out.Close()
	l := &listing{lines: bufio.NewReader(out), marker: path.Base(c.marker)}
	err = l.readPreamble(questions)
	for i := 0; i < len(questions) && err == nil && probe.answer.Files == nil; i++ {
		err = l.readAnswer(questions[i])
	}
	if probe.answer.Files != nil {
		c.isLocalFS = true
	}
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), out.failure(err.Error()))
	}
	return answers, nil
}

// A question is a query and the place for its answer.
type question struct {
	catalog.Query
	answer    *catalog.Listing
	unmatched bool
}

func (q *question) arg() string {
	if q.Glob {
		return streamargs.NotAnOption(q.Path)
	}
	return literal(q.Path)
}

// depth is how many parts of a listed path come before what is Below.
func (q *question) depth() int {
	parts := components(q.Path)
	if q.Glob {
		return max(slices.IndexFunc(parts, streamargs.IsGlob), 0)
	}
	return len(parts)
}

// components cuts a path at its slashes, leaving out a URI's scheme and authority.
func components(name string) []string {
	parts := strings.Split(streamargs.Locate(name).Path, "/")
	return slices.DeleteFunc(parts, func(part string) bool { return part == "" || part == "." })
}

// A listing is what hadoop fs -ls prints on stdout and stderr together.
type listing struct {
	lines  *bufio.Reader
	marker string // the marker file's name
	// hasBadGlob is set if some query is no valid glob, as a file's name need not be. Hadoop does not say which.
	hasBadGlob bool
	others     string // the last lines that were no entries
}

const (
	lsSays   = "ls: "
	notFound = ": No such file or directory"
)

var (
	entryStart = regexp.MustCompile(`^[-dl][-rwxsStT]{9}`)
	// Owner and group may be empty or hold blanks, so the size is found by the date that follows it.
	entry = regexp.MustCompile(`^.*?\s(\d+) (\d{4}-\d\d-\d\d \d\d:\d\d) (.+)$`)
)

// section calls visit with each line up to the next marker.
func (l *listing) section(visit func(line string) error) error {
	for {
		line, err := l.lines.ReadString('\n')
		if errors.Is(err, io.EOF) {
			return errors.New(cmp.Or(l.others, "its listing is cut short"))
		} else if err != nil {
			return errors.New(cmp.Or(l.others, err.Error()))
		}
		line = strings.TrimSuffix(line, "\n")
		if !entryStart.MatchString(line) {
			l.others = lastLines(l.others+"\n"+line, 5)
		} else if strings.HasSuffix(line, l.marker) {
			return nil
		}
		if err := visit(line); err != nil {
			return err
		}
	}
}

// readPreamble reads what comes before the first marker, where Hadoop names the globs that match nothing.
func (l *listing) readPreamble(questions []*question) error {
	return l.section(func(line string) error {
		isKnown := strings.HasPrefix(line, lsSays+"Illegal file pattern")
		l.hasBadGlob = l.hasBadGlob || isKnown
		for _, q := range questions {
			if line == lsSays+"`"+q.arg()+"'"+notFound {
				q.unmatched, isKnown = true, true
			}
		}
		if strings.HasPrefix(line, lsSays) && !isKnown {
			return errors.New(line)
		}
		return nil
	})
}

func (l *listing) readAnswer(q *question) error {
	answer, depth := q.answer, q.depth()
	answer.Exists = !q.unmatched && (!q.Glob || !l.hasBadGlob)
	return l.section(func(line string) error {
		switch n := len(answer.Files); {
		case entryStart.MatchString(line):
			file, err := parseEntry(line, depth)
			answer.Exists, answer.Files = true, append(answer.Files, file)
			return err
		case !strings.HasPrefix(line, lsSays): // a line of the log
		case n == 0 && strings.HasSuffix(line, notFound):
			answer.Exists = false
		case n == 0 || !answer.Files[n-1].IsHidden(): // such as Hive's staging folders, which are private
			return errors.New(line)
		}
		return nil
	})
}

func parseEntry(line string, depth int) (catalog.File, error) {
	unreadable := fmt.Errorf("cannot read the size and time in %q", line)
	m := entry.FindStringSubmatch(line)
	if m == nil {
		return catalog.File{}, unreadable
	}
	size, sizeErr := strconv.ParseInt(m[1], 10, 64)
	modified, timeErr := time.Parse("2006-01-02 15:04", m[2])
	if sizeErr != nil || timeErr != nil {
		return catalog.File{}, unreadable
	}
	parts := components(m[3])
	below := path.Join(parts[min(depth, len(parts)):]...)
	isFolder := line[0] == 'd'
	return catalog.File{Path: m[3], Below: below, Size: size, Modified: modified, Folder: isFolder, Remote: true}, nil
}
