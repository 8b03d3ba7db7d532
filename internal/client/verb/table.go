package verb

import (
	"relstream/internal/base/snapshot"
	"relstream/internal/core/ident"
	"relstream/internal/format/codec"
	"relstream/internal/format/folder"
	"relstream/internal/format/sniff"
)

// A Table is an argument of a verb.
type Table struct {
	Name string
	sniff.Findings
	content

	path        string
	isGlob      bool
	saysIsLocal bool // its path can only be this machine's
	snapshots   []*snapshot.Snapshot
	wholeWanted bool     // the plan will most likely read all of it on this machine
	markers     []File   // the hidden files and folders
	placed      []string // the files, as the job knows them
	renamed     bool     // its own name was taken
	void        bool     // it has not even a header, so its columns are whatever the command speaks of
	options     sniff.Options
	// wants is what the command says of this table, and shared what it says of it or another.
	wants, shared ident.References
}

// content is what a look at a path has shown, which is the same for all tables with that path.
type content struct {
	looked    bool
	files     []File               // that hold the rows, in name order
	folder    bool                 // the path is a folder, and files are all that Hadoop would find beneath it
	stored    []folder.Description // if the files are a verb's output
	samples   []sniff.Sample
	packs     []File // the files, if they have been packed
	unsampled bool   // some files have no sample
	decoded   bool   // the files are copies in UTF-8
}

func sizeOf(tables ...*Table) (size int64) {
	for _, t := range tables {
		for _, file := range t.files {
			size += file.Size
		}
	}
	return size
}

func namesOf(tables []*Table) []string {
	names := make([]string, len(tables))
	for i, t := range tables {
		names[i] = t.Name
	}
	return names
}

// weight guesses a table's uncompressed size.
func weight(t *Table) (size int64) {
	for _, file := range t.files {
		size += file.Size
		if codec.Of(file.Path) != codec.None {
			size += 3 * file.Size
		}
	}
	return size
}

// isRemote reports whether a table's files are on the remote file system. It is never only some.
func (t *Table) isRemote() bool { return len(t.files) > 0 && t.files[0].Remote }
