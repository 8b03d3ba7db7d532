package endtoend

import (
	"bytes"
	"compress/zlib"
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"
	"testing"
)

func TestAnInputThatChangesFailsTheJob(t *testing.T) {
	for change, says := range map[string]string{
		"head -c 100 in > part; cat part > in": "was truncated",
		"seq 5000 9999 > new; mv new in":       "was replaced",
		"seq 2 90000 1<> in":                   "was replaced",
		"seq 10 >> in":                         "", // a log may grow
	} {
		for _, stage := range []string{"-mapper task.sh", "-mapper cat -reducer task.sh"} {
			f := newFolder(t)
			f.sh("seq 5000 > in")
			f.write("task.sh", "cd $HERE; if mkdir once 2>/dev/null; then "+change+"; fi; cat")
			argv := words("localrun -D fs.local.block.size=9000 -files task.sh -input in -output out "+stage,
				"-cmdenv", "HERE="+f.path)
			if says == "" {
				f.run(argv...)
				if rows := len(f.parts("out")); rows < 5000 {
					t.Errorf("%s: %d rows", stage, rows)
				}
				continue
			}
			f.fails(argv, "/in "+says)
			if f.exists("out/_SUCCESS") {
				t.Errorf("%s: the output looks complete", change)
			}
		}
	}
}

// The mapper's output is more than a pipe holds, so it cannot end before the file is cut.
func TestAMapperNoticesThatItsFileWasCut(t *testing.T) {
	f := newFolder(t)
	f.sh("seq 1000000 > in")
	f.fails(shell("project-map 1 in | { read -r; seq 300000 > in; cat > /dev/null; }"), "in was truncated")
}

func TestAnUnreadableFolderUnderAGlobIsAnError(t *testing.T) {
	dir, err := os.MkdirTemp("", "glob-") // that of t.TempDir is private
	must(t, err)
	f := folder{t: t, path: dir}
	t.Cleanup(func() { f.sh("chmod 755 logs/b; rm -r " + dir) })
	f.write("logs/a/t.csv", clean)
	f.write("logs/b/t.csv", clean)
	f.sh("cp " + bin + "/{localrun,query-map} .; chmod -R a+rwX .; chmod 0 logs/b")
	for _, job := range []string{
		"project logs/*/t.csv --columns 1",
		"project logs/*/*.csv --columns 1",
		"project logs --columns 1",
		"-input logs/*/t.csv -output out",
		"-input logs/*/*.csv -output out",
	} {
		cmd := f.command(context.Background(), words("./localrun "+job)...)
		if os.Getuid() == 0 { // who can read anything
			cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
		}
		out, err := cmd.CombinedOutput()
		saysWhy := strings.Contains(string(out), "logs/b") && strings.Contains(string(out), "permission denied")
		if err == nil || !saysWhy {
			t.Errorf("%s: %v\n%s", job, err, out)
		}
	}
}

func TestEveryStreamOfADeflateFileIsRead(t *testing.T) {
	var file bytes.Buffer
	for _, text := range []string{cleanHeader, "", cleanBody} {
		w := zlib.NewWriter(&file)
		_, err := io.WriteString(w, text)
		must(t, err)
		must(t, w.Close())
	}
	f := newFolder(t)
	f.write("t.deflate", file.String())
	checkForm(f, "t.deflate")
	for i, damaged := range []string{file.String()[:file.Len()-3], file.String() + "x", file.String() + "no stream"} {
		name := fmt.Sprint(i, ".deflate")
		f.write(name, damaged)
		f.fails(words("localrun -input", name, "-output", name+".out"), name, "truncated or corrupt")
	}
}
