package main

import (
	"slices"
	"strings"
	"testing"

	"relstream/internal/base/streamargs"
)

func TestOurFlagsAreTakenOutOfARawJob(t *testing.T) {
	for _, c := range []struct{ args, own, rest string }{
		{"-input in -D a=b", "", "-input in -D a=b"},
		{"--dry-run -input in", "--dry-run", "-input in"},
		{"-input in --queue etl -output out", "--queue etl", "-input in -output out"},
		{"--arch=arm64 --input in --hadoop h", "--arch=arm64 --hadoop h", "--input in"},
		{"-input in --streaming-jar", "--streaming-jar", "-input in"},
	} {
		own, rest := takeOwnFlags(strings.Fields(c.args))
		if !slices.Equal(own, strings.Fields(c.own)) || !slices.Equal(rest, strings.Fields(c.rest)) {
			t.Errorf("%s: got %q and %q", c.args, own, rest)
		}
	}
}

func rawJobOf(t *testing.T, args ...string) *rawJob {
	t.Helper()
	args = append(args, "-input", "in", "-output", "out")
	options, err := streamargs.Parse(args)
	if err != nil {
		t.Fatal(err)
	}
	return &rawJob{submission: &submission{client: &client{dryRun: true}}, args: args, options: options}
}

func TestARawJobIsNamedWithoutItsArguments(t *testing.T) {
	for want, args := range map[string][]string{
		"sort into out":        nil,
		"grep into out":        {"-mapper", "/bin/grep secret", "-reducer", "NONE"},
		"cut | uniq into out":  {"-mapper", "cut -f1", "-combiner", "cat", "-reducer", "uniq -c"},
		"my count.py into out": {"-reducer", "'bin/my count.py' 1"},
	} {
		if got := rawJobOf(t, args...).describe(); got != want {
			t.Errorf("%q: got %q, want %q", args, got, want)
		}
	}
}

func TestARawJobKeepsTheNameThatItMayHave(t *testing.T) {
	for args, added := range map[string][]string{
		"-mapper cat":                   {"-D", "mapreduce.job.name=cat into out"},
		"-D mapreduce.job.names=a":      {"-D", "mapreduce.job.name=sort into out"},
		"-D mapreduce.job.name=mine":    nil,
		"-jobconf mapred.job.name=mine": nil,
		"-conf site.xml":                nil,
	} {
		j := rawJobOf(t, strings.Fields(args)...)
		want := slices.Concat(added, j.args)
		if got, err := j.complete(); !slices.Equal(got, want) || err != nil {
			t.Errorf("%s: got %q, %v", args, got, err)
		}
	}
}

func TestARawJobsCommandsAreFound(t *testing.T) {
	j := rawJobOf(t, "-mapper", "cat", "-cmdenv", "A=b", "--combiner", "uniq", "-reducer", "wc")
	if got := j.commands(); !slices.Equal(got, []int{1, 5, 7}) {
		t.Errorf("got %v", got)
	}
}

func TestAJavaClassIsToldFromACommand(t *testing.T) {
	for command, want := range map[string]bool{
		"org.apache.hadoop.mapred.lib.IdentityMapper": true, "Outer$Inner": true, "aggregate": true, "NONE": true,
		"cat": false, "count.py": false, "Rscript count.R": false, "./Count": false,
	} {
		if got := mayBeClass.MatchString(command); got != want {
			t.Errorf("%s: got %v", command, got)
		}
	}
}
