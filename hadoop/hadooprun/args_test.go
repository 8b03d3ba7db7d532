package main

import (
	"strings"
	"testing"
)

func TestAJobsNameStaysText(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{"join a, b", "join a, b"},
		{"filter ${user.name} $1", "filter $ {user.name} $1"},
		{"a\tb\n\x1bc", "abc"},
		{strings.Repeat("é", 121), strings.Repeat("é", 120)},
	} {
		if got := jobName(c.text); got != "mapreduce.job.name="+c.want {
			t.Errorf("%q: got %q", c.text, got)
		}
	}
}
