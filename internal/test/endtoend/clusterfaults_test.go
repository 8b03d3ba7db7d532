//go:build cluster

package endtoend

import (
	"os"
	"regexp"
	"strings"
	"syscall"
	"testing"
)

func TestClusterShowsATasksOwnMessageWithoutGatheredLogs(t *testing.T) {
	t.Parallel()
	home := newFolder(t)
	home.write("t.csv", "a,b\n1,2\n3\n4,5\n6,7\n")
	f := asUser(t, "unlogged", home).atOddSite(t, "yarn-site.xml", "yarn.nodemanager.remote-app-log-dir", "/nowhere")
	r := f.fails(words("hadooprun project t.csv --columns a -D mapreduce.map.maxattempts=1 -o out"),
		"query-map: hdfs://", "t.csv, line 3: the row has 1 field")
	logs := f.with("HADOOP_CLIENT_OPTS=").try("yarn", "logs", "-applicationId", applicationOf(t, r.stderr))
	if strings.Contains(logs.stdout, "line 3") {
		t.Error("the logs are within reach after all")
	}

	// A job of one's own, with two files of one base name.
	f.write("a/words", "#!/bin/sh\necho \"no $(cat b)\" >&2; exit 3\n")
	f.write("b/words", "luck")
	f.fails(words("hadooprun -D mapreduce.map.maxattempts=1 -D mapreduce.job.maps=1 -files a/words#a,b/words#b"+
		" -input t.csv -output own -mapper a -reducer NONE"), "\nno luck")
	if left := f.run("hadoop", "fs", "-ls", "-C").stdout; left != "own\nt.csv\n" {
		t.Errorf("left in the home folder:\n%s", left)
	}
}

// The input is replaced after it was listed, just before the real hadoop command starts the job.
func TestClusterJobFailsIfItsInputIsReplaced(t *testing.T) {
	t.Parallel()
	home, hadoop := newFolder(t), streamingJar(t)
	home.write("t.csv", "a,b\n1,2\n3,4\n")
	f := asUser(t, "replaced", home)
	f.write("cutter", "#!/bin/sh\n[ $1 != jar ] || echo a,b | hadoop fs -put -f - t.csv\nexec '"+hadoop[0]+"' \"$@\"\n")
	f.fails(words("hadooprun project t.csv --columns a -o out --hadoop", f.at("cutter"), "--streaming-jar", hadoop[2]),
		"t.csv was truncated", "out is left without _SUCCESS")
	sameRows(t, "out", f.printed(words("hadoop fs -ls -C out")...), words("out/_header out/_types out/part-00000"))
}

func TestClusterIsLeftCleanHoweverARunEnds(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, moment string
		signal       syscall.Signal // zero to kill the client instead
	}{
		{"upload", "uploading", syscall.SIGTERM},
		{"submission", "submitting job_", syscall.SIGHUP},
		{"start", "running job_", syscall.SIGINT},
		{"map", "map 0%", syscall.SIGINT},
		{"client", "map 0%", 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			f, hadoop := asUser(t, "stopped-"+c.name, newFolder(t)), newSpy(t)
			f.write("t.csv", "a,b\n1,2\n")
			f.sh("mkdir tmp")
			invert := words("hadooprun invert ./t.csv -o out", hadoop.flags...)
			cmd, log := f.with("TMPDIR="+f.at("tmp")).startUntil(c.moment, invert...)
			status := 128 + int(c.signal)
			if c.signal == 0 {
				f.run("kill", "-KILL", hadoop.clientPID())
				status = 1
			} else {
				must(t, cmd.Process.Signal(c.signal))
			}
			if exitStatus(cmd) != status {
				t.Fatalf("%v\n%s", cmd.ProcessState, log)
			}
			active := f.run("yarn", "application", "-list").stdout
			staging := "/tmp/hadoop-yarn/staging/stopped-" + c.name + "/.staging"
			left := f.try("hadoop", "fs", "-ls", "-C", ".", staging).stdout
			if strings.Contains(active, "stopped-"+c.name) || left != "" || len(f.files("tmp")) > 0 {
				t.Errorf("%s\nleft: %s %q\n%s", active, left, f.files("tmp"), log)
			}
		})
	}
}

func TestClusterKillsAJobOfOnesOwnOnCtrlC(t *testing.T) {
	h := upload(t, copyOf(t, "reference"))
	job := words("hadooprun", "-input", h.at("students.txt"), "-output", h.at("out"), "-mapper", "sleep 600")
	cmd, log := h.startUntil("map 0%", job...)
	must(t, cmd.Process.Signal(os.Interrupt))
	if exitStatus(cmd) != 130 {
		t.Fatalf("%v\n%s", cmd.ProcessState, log)
	}
	status := h.run("yarn", "application", "-status", applicationOf(t, log.String())).stdout
	if !strings.Contains(status, "Final-State : KILLED") || !strings.Contains(status, "Name : sleep into /") {
		t.Error(status)
	}
	h.fails(words("hadoop fs -ls", h.at("out/_temporary")), "No such file")
}

func TestClusterHasNoSuccessAfterKill9(t *testing.T) {
	t.Parallel()
	f := asUser(t, "killed", newFolder(t))
	f.write("t.csv", "a,b\n1,2\n")
	cmd, log := f.with("TMPDIR="+f.path).startUntil("running job_",
		words("hadooprun project t.csv --columns a -o out -D mapreduce.fileoutputcommitter.marksuccessfuljobs=true")...)
	must(t, cmd.Process.Kill())
	_ = cmd.Wait() // it was killed
	eventually(t, "the job's end", func() bool {
		status := f.run("yarn", "application", "-status", applicationOf(t, log.String())).stdout
		return strings.Contains(status, "Final-State : SUCCEEDED")
	})
	scratch := regexp.MustCompile(`scratch folders: (\S+)`).FindStringSubmatch(log.String())[1]
	sameRows(t, "left", f.printed(words("hadoop fs -ls -C . out")...), []string{"out", "out/part-00000", scratch})
	if listed := f.run("hadoop", "fs", "-ls", "-d", scratch).stdout; !strings.HasPrefix(listed, "drwx------") {
		t.Errorf("the scratch folder is not private: %s", listed)
	}
}
