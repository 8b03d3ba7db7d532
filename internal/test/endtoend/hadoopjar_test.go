//go:build hadoop || cluster

package endtoend

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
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

// A spy is the real hadoop command behind a script that notes each start.
type spy struct {
	folder
	flags []string // for hadooprun
}

func newSpy(t *testing.T) spy {
	f, hadoop := newFolder(t), streamingJar(t)
	f.write("hadoop", fmt.Sprintf("#!/bin/sh\necho $$ $1 >> '%s'\nexec '%s' \"$@\"\n", f.at("starts"), hadoop[0]))
	return spy{f, []string{"--hadoop", f.at("hadoop"), "--streaming-jar", hadoop[2]}}
}

// wantStarts checks how often hadoop was started since the last check.
func (s spy) wantStarts(most int) {
	s.t.Helper()
	if starts := lines(s.read("starts")); len(starts) > most {
		s.t.Errorf("want at most %d starts of hadoop: %q", most, starts)
	}
	s.write("starts", "")
}

// clientPID is that of hadoop jar.
func (s spy) clientPID() string {
	return regexp.MustCompile(`(\d+) jar`).FindStringSubmatch(s.read("starts"))[1]
}

// atOddSite has Hadoop's client log nothing and write numbers and dates in Thai.
// It adds settings, each a name and a value, to one of the site's files.
func (f folder) atOddSite(t *testing.T, file string, settings ...string) folder {
	conf := newFolder(t)
	usual := cmp.Or(os.Getenv("HADOOP_CONF_DIR"), os.Getenv("HADOOP_HOME")+"/etc/local")
	must(t, os.CopyFS(conf.path, os.DirFS(usual)))
	conf.write("log4j.properties", "log4j.rootLogger=OFF\n")
	var more strings.Builder
	for i := 0; i < len(settings); i += 2 {
		value, isFinal := strings.CutSuffix(settings[i+1], " (final)")
		const property = "<property><name>%s</name><value>%s</value><final>%v</final></property>\n"
		fmt.Fprintf(&more, property, settings[i], value, isFinal)
	}
	conf.write(file, strings.Replace(conf.read(file), "</configuration>", more.String()+"</configuration>", 1))
	const thai = "-Duser.language=th -Duser.country=TH -Duser.variant=TH"
	return f.with("HADOOP_CONF_DIR="+conf.path, "HADOOP_CLIENT_OPTS="+thai)
}

type syncBuffer struct {
	sync.Mutex
	text bytes.Buffer
}

func (b *syncBuffer) Write(p []byte) (int, error) {
	b.Lock()
	defer b.Unlock()
	return b.text.Write(p)
}

func (b *syncBuffer) String() string {
	b.Lock()
	defer b.Unlock()
	return b.text.String()
}

// startUntil starts a command, and returns once its stderr has some text.
func (f folder) startUntil(text string, argv ...string) (*exec.Cmd, *syncBuffer) {
	f.t.Helper()
	log, cmd := &syncBuffer{}, f.command(context.Background(), argv...)
	cmd.Stderr = log
	must(f.t, cmd.Start())
	eventually(f.t, text, func() bool { return strings.Contains(log.String(), text) })
	return cmd, log
}
