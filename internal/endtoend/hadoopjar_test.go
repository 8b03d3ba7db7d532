//go:build hadoop || cluster

package endtoend

import (
	"cmp"
	"os"
	"path/filepath"
	"testing"
)

// streamingJar is the start of a command line for Apache's own jar. Without one the test fails.
func streamingJar(t *testing.T) []string {
	home := os.Getenv("HADOOP_HOME")
	jars, _ := filepath.Glob(filepath.Join(home, "share/hadoop/tools/lib/hadoop-streaming-*.jar"))
	jar := cmp.Or(append([]string{os.Getenv("HADOOP_STREAMING_JAR")}, jars...)...)
	if jar == "" {
		t.Fatal("no streaming jar; use run.sh, or set HADOOP_HOME")
	}
	return []string{filepath.Join(home, "bin/hadoop"), "jar", jar}
}
