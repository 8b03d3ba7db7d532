package frame

import (
	"slices"
	"strings"
	"testing"
)

const (
	hdfs = "hdfs://nn:8020"
	home = hdfs + "/user/ada"
)

var tables = []string{"user", "orders", "o", "a", "b"}

func namesOf(indexes []int) string {
	var names []string
	for _, i := range indexes {
		names = append(names, tables[i])
	}
	return strings.Join(names, " ")
}

func TestAFileBelongsToThePatternsThatFitBest(t *testing.T) {
	for _, c := range []struct{ patterns, uri, want string }{
		{"user=user/* o=o/*", home + "/o/part-0", "o"},
		{"user=user/* o=o/*", home + "/user/o/part-0", "user"},
		{"user=user/* o=o/*", home + "/other/part-0", ""},
		{"user=user/* o=/user/ada/o/*", home + "/o/user/part-0", "o"},
		{"a=t.csv b=old/t.csv", home + "/t.csv", "a"},
		{"a=t.csv b=ada/t.csv", home + "/t.csv", "a"},
		{"a=../t.csv b=t.csv", hdfs + "/user/t.csv", "a"},
		{"a=t/* b=t2/*", home + "/t2/x", "b"},
		{"a=t/* b=t/*", home + "/t/x", "a b"},
		{"a=/t/* b=s3a://bucket/t/*", "s3a://bucket/t/x", "b"},
		{"a=/t/* b=s3a://bucket/t/*", hdfs + "/t/x", "a"},
		{"a=s3a://one/t b=s3a://two/t", "s3a://two/t", "b"},
		{"a=hdfs://nn/t b=hdfs://other/t", hdfs + "/t", "a"},
		{"a=hdfs:///t b=hdfs://nn:9000/t", hdfs + "/t", "a"},
		{"a=t* b=t2", home + "/t2", "b"},
		// The end of a path, as people give it.
		{"a=a.csv b=b.csv", home + "/in/b.csv", "b"},
		{"user=user/* o=o/*", home + "/db/o/part-0", "o"},
		{"user=user/* o=o/*", hdfs + "/user/hive/o/part-0", "o"},
	} {
		var patterns []Pattern
		for _, text := range strings.Fields(c.patterns) {
			name, path, _ := strings.Cut(text, "=")
			patterns = append(patterns, Pattern{slices.Index(tables, name), path})
		}
		if got := namesOf(Match(patterns, c.uri, home)); got != c.want {
			t.Errorf("%s with %s: got %q, want %q", c.uri, c.patterns, got, c.want)
		}
	}
}

func TestAFileBelongsToTheTableOfItsStem(t *testing.T) {
	both := home + "/user," + home + "/orders"
	for _, c := range []struct{ uri, inputs, want string }{
		{home + "/in/orders.csv", home + "/in", "orders"},
		{home + "/orders/part-0", both, "orders"},
		{home + "/orders/user/part-0", both, "orders"},
		{home + "/orders/user.csv", home + "/orders", "user"},
		{home + "/sales/part-0", home + "/user," + home + "/sales", ""},
	} {
		if got := namesOf(byStem(tables[:2], c.uri, home, c.inputs)); got != c.want {
			t.Errorf("%s among %s: got %q, want %q", c.uri, c.inputs, got, c.want)
		}
	}
}
