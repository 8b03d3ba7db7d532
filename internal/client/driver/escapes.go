package driver

import (
	"slices"
	"strings"

	"relstream/internal/base/report"
	"relstream/internal/format/folder"
	"relstream/internal/format/tsv"
	"relstream/internal/query/catalog"
)

// predictEscapes picks the way of writing that the output will most likely turn out to need,
// by the text of its expressions and its tables. A dry run cannot wait and see, so it picks one
// that is never wrong.
func (j *Job) predictEscapes(text string, tables []*catalog.Table, dryRun bool) {
	breaks, backslashes := strings.ContainsAny(text, "\t\n\r"), strings.Contains(text, `\`)
	for _, t := range tables {
		breaks, backslashes = breaks || t.Breaks, backslashes || t.Backslashes
	}
	switch {
	case dryRun && backslashes && !breaks:
		j.setEscapes(tsv.None)
		j.Escapes = folder.Verbatim
	case dryRun, breaks && backslashes:
		j.setEscapes(tsv.All)
		j.Escapes = folder.Escaped
	default:
		j.setEscapes(tsv.Breaks)
	}
}

func (j *Job) setEscapes(mode tsv.Mode) {
	const setting = tsv.ModeProperty + "="
	isEarlier := func(property string) bool { return strings.HasPrefix(property, setting) }
	j.Properties = slices.DeleteFunc(j.Properties, isEarlier)
	j.Properties, j.escapes = append(j.Properties, setting+string(mode)), mode
}

// settleEscapes takes the counters that say what the output's backslashes mean.
// It returns ErrRunAgain, having changed the job, if they could not be read back.
func (j *Job) settleEscapes(counters map[string]int64) error {
	counts := tsv.Counts{Breaks: counters[report.Breaks], Lookalikes: counters[report.Lookalikes]}
	delete(counters, report.Breaks)
	delete(counters, report.Lookalikes)
	var modes []tsv.Mode
	j.Escapes, modes = folder.EscapesFor(counts)
	if j.Output != "" && !slices.Contains(modes, j.escapes) {
		j.setEscapes(modes[0])
		return ErrRunAgain
	}
	return nil
}
