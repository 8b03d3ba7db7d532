package ordering

// What passes between order-map and order-reduce in a job that samples keys. Each
// mapper writes how many rows it saw, and some keys, each with the number of rows that it stands for.
const (
	// RowsTag is the key of the first kind of line, and so comes first.
	RowsTag = "0"
	// KeyTag comes before a sampled key.
	KeyTag = "1"
)

// KeysPerRange is the size of a sample. With that many, twice its share is eight standard deviations for a range.
const KeysPerRange = 64

// BoundFlag and a key give order-map the end of a range.
const BoundFlag = "--bound="

// AnyBound will do where there are no keys.
const AnyBound = "0"
