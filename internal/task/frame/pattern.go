package frame

import (
	"path"
	"slices"
	"strings"

	"relstream/internal/base/streamargs"
	"relstream/internal/core/ident"
	"relstream/internal/format"
)

// A Pattern says that some input files belong to a table. Its Path is written
// as for -input, without escapes. With a * after it, it is the start of their paths.
type Pattern struct {
	Table int // from 0
	Path  string
}

// A fit says how well a pattern fits a file. Of two, the greater by slices.Compare is better.
type fit []int

// fit returns nil if the pattern is not for the file. Relative paths start at home.
func (p Pattern) fit(file, home streamargs.Location) fit {
	text, isOpen := strings.CutSuffix(p.Path, "*")
	own := home.Resolve(text)
	if strings.HasSuffix(text, "/") && own.Path != "/" {
		own.Path += "/"
	}
	isExact := own.Path == file.Path || home.Resolve(p.Path).Path == file.Path
	if isExact || isOpen && strings.HasPrefix(file.Path, own.Path) {
		system := rank(own.MayShareSystem(file)) + rank(own.Authority == file.Authority)
		return fit{1, system, rank(isExact), len(own.Path)}
	}
	// A person may give only the end of a path. What is nearest to the file counts, and the folders of home never do.
	below := file.Path
	if rest, ok := strings.CutPrefix(below, home.Path+"/"); ok && isOpen {
		below = "/" + rest
	}
	text = "/" + strings.TrimPrefix(text, "/")
	if at := strings.LastIndex(below, text); at >= 0 && (isOpen || strings.HasSuffix(below, text)) {
		return fit{0, at + len(text), len(text)}
	}
	return nil
}

func rank(isBetter bool) int {
	if isBetter {
		return 1
	}
	return 0
}

// Match returns the tables of the patterns that best fit a file's URI.
func Match(patterns []Pattern, uri, workingDir string) []int {
	home := streamargs.Locate(workingDir)
	file := home.Resolve(uri)
	var tables []int
	var best fit
	for _, p := range patterns {
		own := p.fit(file, home)
		if slices.Compare(own, best) > 0 {
			tables, best = nil, own
		}
		if own != nil && slices.Equal(own, best) && !slices.Contains(tables, p.Table) {
			tables = append(tables, p.Table)
		}
	}
	return tables
}

// byStem returns the table that is named after a file, or after a folder that holds it.
// inputs are the job's, between commas. If each table is one of those, nothing beneath them counts.
func byStem(tables []string, uri, workingDir, inputs string) []int {
	tableOf := func(file string) int {
		return slices.IndexFunc(tables, func(name string) bool { return ident.Same(name, format.Stem(file)) })
	}
	var patterns []Pattern
	isInput := make([]bool, len(tables))
	for _, input := range strings.Split(inputs, ",") {
		if i := tableOf(input); i >= 0 {
			patterns = append(patterns, Pattern{i, input}, Pattern{i, input + "/*"})
			isInput[i] = true
		}
	}
	if found := Match(patterns, uri, workingDir); found != nil && !slices.Contains(isInput, false) {
		return found
	}
	// The folders above home, such as /user, name no table.
	aboveHome := path.Dir(streamargs.Locate(workingDir).Path)
	for rest := streamargs.Locate(uri).Path; len(rest) > 1 && rest != aboveHome; rest = path.Dir(rest) {
		if i := tableOf(rest); i >= 0 {
			return []int{i}
		}
	}
	return nil
}
