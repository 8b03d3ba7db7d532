package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"relstream/internal/base/command"
)

// An install is the user's Hadoop.
type install struct {
	hadoopFlag, jarFlag, queue, arch string
}

func (h *install) flags() []cli.Flag {
	return []cli.Flag{
		command.String(&h.hadoopFlag, "hadoop",
			"the `PATH` of the hadoop command (default: in $HADOOP_HOME/bin, or on PATH)"),
		command.String(&h.jarFlag, "streaming-jar",
			"the `PATH` of hadoop-streaming.jar (default: $HADOOP_STREAMING_JAR, or in the install)"),
		command.String(&h.queue, "queue", "submit to the YARN queue `NAME`"),
		command.Choice(&h.arch, "arch", "ship binaries for one `ARCH` (default: all that are installed)",
			"amd64", "arm64", "native"),
	}
}

// packagedHomes are where EMR, Dataproc and other Bigtop installs, and Apache's own advice, put Hadoop.
var packagedHomes = []string{"/usr/lib/hadoop", "/usr/lib/hadoop-mapreduce", "/usr/local/hadoop", "/opt/hadoop"}

func homesFromEnvironment() []string {
	homes := []string{os.Getenv("HADOOP_HOME"), os.Getenv("HADOOP_MAPRED_HOME"), os.Getenv("HADOOP_PREFIX")}
	return slices.DeleteFunc(homes, func(home string) bool { return home == "" })
}

func (h *install) hadoop() (string, error) {
	places := []string{h.hadoopFlag}
	if h.hadoopFlag == "" {
		places = nil
		for _, home := range homesFromEnvironment() {
			places = append(places, filepath.Join(home, "bin", "hadoop"))
		}
		places = append(places, "hadoop")
		for _, home := range packagedHomes {
			places = append(places, filepath.Join(home, "bin", "hadoop"))
		}
	}
	for _, place := range places {
		if path, err := exec.LookPath(place); err == nil {
			return filepath.Abs(path)
		}
	}
	if i := slices.Index(places, "hadoop"); i >= 0 {
		places[i] = "PATH"
	}
	return "", fmt.Errorf("cannot find the hadoop command; give --hadoop or set HADOOP_HOME. Looked in:\n  %s",
		strings.Join(places, "\n  "))
}

func (h *install) jar() (string, error) {
	if given := cmp.Or(h.jarFlag, os.Getenv("HADOOP_STREAMING_JAR")); given != "" {
		if _, err := os.Stat(given); err != nil {
			return "", fmt.Errorf("the streaming jar: %w", err)
		}
		return filepath.Abs(given)
	}
	homes := homesFromEnvironment()
	if hadoop, err := h.hadoop(); err == nil {
		target, _ := filepath.EvalSymlinks(hadoop) // it exists
		home := filepath.Dir(filepath.Dir(target))
		homes = append([]string{home, filepath.Join(home, "libexec")}, homes...)
	}
	var looked []string
	for _, home := range append(homes, packagedHomes...) {
		for _, dir := range []string{filepath.Join(home, "share", "hadoop", "tools", "lib"), home} {
			entries, _ := os.ReadDir(dir) // most of these do not exist
			for _, entry := range entries {
				if isStreamingJar(entry.Name()) {
					return filepath.Abs(filepath.Join(dir, entry.Name()))
				}
			}
			if !slices.Contains(looked, dir) {
				looked = append(looked, dir)
			}
		}
	}
	return "", fmt.Errorf("cannot find hadoop-streaming*.jar; give --streaming-jar or set HADOOP_STREAMING_JAR. "+
		"Looked in:\n  %s", strings.Join(looked, "\n  "))
}

// isStreamingJar tells the jar to run from those of its sources and tests.
func isStreamingJar(file string) bool {
	return strings.HasPrefix(file, "hadoop-streaming") && strings.HasSuffix(file, ".jar") &&
		!strings.Contains(file, "sources") && !strings.Contains(file, "test")
}

// findJar is a shell's word for the streaming jar, on whichever machine it is run.
const findJar = `"${HADOOP_STREAMING_JAR:-$(ls ` +
	`"${HADOOP_HOME:-/usr/lib/hadoop}"/share/hadoop/tools/lib/hadoop-streaming*.jar ` +
	`/usr/lib/hadoop*/hadoop-streaming.jar 2>/dev/null | head -n 1)}"`

// jarCommand is the start of a command line to print. It needs no Hadoop here.
func (h *install) jarCommand() string {
	jar, err := h.jar()
	if err != nil && h.jarFlag == "" {
		return h.shellName() + " jar " + findJar
	}
	return h.shellName() + " jar " + command.ForShell(cmp.Or(jar, h.jarFlag))
}

// shellName is how a shell can call hadoop.
func (h *install) shellName() string {
	hadoop, _ := h.hadoop() // without one, the plain name is the best guess
	if onPath, _ := exec.LookPath("hadoop"); hadoop == onPath {
		return command.ForShell(cmp.Or(h.hadoopFlag, "hadoop"))
	}
	return command.ForShell(cmp.Or(hadoop, h.hadoopFlag, "hadoop"))
}
