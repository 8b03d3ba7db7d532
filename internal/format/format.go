// Package format is how bytes become rows, and rows bytes. Each format is a
// package beneath it, with a type that is a Reader, a Writer or both. The
// exported fields of that type are all that a task is told of it.
package format

import (
	"io"

	"relstream/internal/base/report"
	"relstream/internal/core/batch"
)

// A Reader reads any part of a table.
type Reader interface {
	// Read gives the rows of a split to a consumer.
	Read(split *Split, consumer batch.Consumer) error
}

// A Writer writes a task's result.
type Writer interface {
	// Write writes all rows of a stream to dst.
	Write(dst io.Writer, rows batch.Stream, r *report.Report) error
	// String names the format, for people.
	String() string
}
