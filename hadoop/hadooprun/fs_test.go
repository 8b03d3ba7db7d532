package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"relstream/internal/base/scratch"
	"relstream/internal/base/streamargs"
)

// failingClient has a hadoop that prints a complaint and fails. In that, $3 is the path given to fs -touchz.
func failingClient(t *testing.T, complaint string) *client {
	t.Helper()
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	hadoop := filepath.Join(dir, "hadoop")
	script := "#!/bin/sh\necho \"" + strings.ReplaceAll(complaint, "`", "\\`") + "\" >&2\nexit 1\n"
	if err := os.WriteFile(hadoop, []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	local, err := scratch.New()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = local.Remove() })
	return &client{install: install{hadoopFlag: hadoop}, local: local}
}

func TestTheHomeIsReadFromAComplaint(t *testing.T) {
	for printed, want := range map[string]string{
		"hdfs://nn:8020/user/ada":     "hdfs://nn:8020/user/ada",
		"hdfs://nn/user/ada%20lowell": "hdfs://nn/user/ada lowell",
		"file:/home/ada":              "file:/home/ada",
	} {
		c := failingClient(t, "touchz: `$3': No such file or directory: `"+printed+"/$3'")
		if got, err := c.Home(t.Context()); got != streamargs.Locate(want) || err != nil {
			t.Errorf("%s: got %+v, %v", printed, got, err)
		}
	}
}

func TestAnotherComplaintGivesNoHome(t *testing.T) {
	_, err := failingClient(t, "touchz: Connection refused").Home(t.Context())
	const want = "cannot tell where your home on Hadoop's file system is: " +
		"hadoop fs -touchz failed: touchz: Connection refused"
	if err == nil || err.Error() != want {
		t.Errorf("got %v", err)
	}
}
