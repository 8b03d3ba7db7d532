package engine

import (
	"encoding/binary"
	"hash/crc32"
	"slices"
	"strconv"

	"relstream/hadoop/streaming"
	"relstream/internal/core/simd"
	"relstream/localrun/internal/jobconf"
	"relstream/localrun/internal/keyfield"
)

// A layout is how a job's records lie in the shuffle. Each is the very line that
// a reducer reads: key, separator, value, LF. If keys do not sort by their own
// bytes, the line follows a sort key and the length of its key.
type layout struct {
	*jobconf.Job
	separator []byte
	sortKeys  bool
}

func newLayout(job *jobconf.Job) layout {
	return layout{
		Job:       job,
		separator: slices.Grow([]byte(job.ReduceIn.Separator), 16),
		sortKeys:  job.Comparator != nil || job.OffsetKeys || job.ValueOrder != "",
	}
}

// nullValue is what a command reads for the value of a keyonlytext record.
const nullValue = "(null)"

func (l *layout) appendLine(dst, key, value []byte) []byte {
	dst = streaming.Append(streaming.Append(dst, key), l.separator)
	if value == nil {
		return append(dst, nullValue+"\n"...)
	}
	return append(streaming.Append(dst, value), '\n')
}

// value returns the value of a line, which is nil if the job's records have none.
func (l *layout) value(line []byte, keyLen int) []byte {
	if l.MapOut.KeyOnly {
		return nil
	}
	return line[keyLen+len(l.separator) : len(line)-1]
}

// appendRecord appends a line behind its sort key, and returns that key's length.
func (l *layout) appendRecord(dst, line []byte, keyLen int) (record []byte, sortLen int) {
	switch key := line[:keyLen]; {
	case l.Comparator != nil:
		dst = l.Comparator.AppendSortKey(dst, key)
	case l.OffsetKeys:
		dst = append(append(dst, byte(len(key))), key...)
	default:
		dst = keyfield.AppendText(dst, key)
	}
	switch start := len(dst); l.ValueOrder {
	case jobconf.Sorted:
		dst = append(dst, line[:len(line)-1]...)
	case jobconf.Reversed:
		dst = keyfield.AppendText(dst, line[:len(line)-1])
		keyfield.Invert(dst[start:])
	case jobconf.Shuffled:
		dst = binary.BigEndian.AppendUint32(dst, crc32.ChecksumIEEE(line)*0x9e3779b1)
	}
	sortLen = len(dst)
	return append(binary.AppendUvarint(dst, uint64(keyLen)), line...), sortLen
}

// line undoes appendRecord.
func (l *layout) line(record []byte, sortLen int) (line []byte, keyLen int) {
	if !l.sortKeys {
		return record, sortLen
	}
	if length := record[sortLen]; length < 0x80 {
		return record[sortLen+1:], int(length)
	}
	length, n := binary.Uvarint(record[sortLen:])
	return record[sortLen+n:], int(length)
}

func (l *layout) partition(key []byte) int {
	switch {
	case l.Reducers == 1:
		return 0
	case l.Partitioner != nil:
		return l.Partitioner.Partition(key, l.Reducers)
	case l.OffsetKeys: // a LongWritable's hash is its low half
		offset, _ := strconv.ParseInt(string(key), 10, 64)
		return int(offset&0x7fffffff) % l.Reducers
	}
	return streaming.Partition(key, l.Reducers)
}

// keyEnd returns where the key of a line ends, or -1 if the line has too few separators and so is all key.
func keyEnd(line, separator []byte, fields int) int {
	end := -len(separator)
	for range fields {
		i := simd.Index(line[end+len(separator):], separator)
		if i < 0 {
			return -1
		}
		end += len(separator) + i
	}
	return end
}
