package catalog

import (
	"relstream/internal/base/snapshot"
	"relstream/internal/format/codec"
	"relstream/internal/format/folder"
	"relstream/internal/format/sniff"
	"relstream/internal/task/expr"
)

// A Table is an argument of a command.
type Table struct {
	Name, Path string
	// Renamed is set if its own name was taken.
	Renamed bool
	sniff.Findings
	// Void is set if it has not even a header, so that its columns are whatever the command speaks of.
	Void bool

	content
	isGlob      bool
	saysIsLocal bool // its path can only be this machine's
	snapshots   []*snapshot.Snapshot
	wholeWanted bool
	markers     []File // the hidden files and folders
	options     sniff.Options
	use         Use
}

// content is what a look at a path has shown, which is the same for all tables with that path.
type content struct {
	looked    bool
	files     []File               // that hold the rows, in name order
	folder    bool                 // the path is a folder, and files are all that Hadoop would find beneath it
	stored    []folder.Description // if the files are a verb's output
	samples   []sniff.Sample
	unsampled bool // some files have no sample
	decoded   bool // the files are copies in UTF-8
}

// Schema returns the columns of a table that has been settled.
func (t *Table) Schema() *expr.Schema { return expr.NewSchema(t.Name, t.Names, t.ColumnTypes()) }

// HasHeader reports whether the table itself names its columns.
func (t *Table) HasHeader() bool { return !t.Void && t.Named() }

// ExpectWhole says that all of the table will most likely be read here, so that it is fetched with the samples.
func (t *Table) ExpectWhole() { t.wholeWanted = true }

// Weight guesses the table's uncompressed size.
func (t *Table) Weight() (size int64) {
	for _, file := range t.files {
		size += file.Size
		if codec.Of(file.Path) != codec.None {
			size += 3 * file.Size
		}
	}
	return size
}

// SizeOf adds up the sizes of some tables' files.
func SizeOf(tables ...*Table) (size int64) {
	for _, t := range tables {
		for _, file := range t.files {
			size += file.Size
		}
	}
	return size
}

// NamesOf returns those of some tables.
func NamesOf(tables []*Table) []string {
	names := make([]string, len(tables))
	for i, t := range tables {
		names[i] = t.Name
	}
	return names
}

func (t *Table) hasPathOf(other *Table) bool { return other.Path == t.Path }

// isRemote reports whether a table's files are on the remote file system. It is never only some.
func (t *Table) isRemote() bool { return len(t.files) > 0 && t.files[0].Remote }
