package endtoend

import (
	"debug/elf"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"relstream/internal/client/binaries"
)

func TestEveryBinaryIsSmallStaticAndHelpful(t *testing.T) {
	f := folder{t: t, path: bin}
	entries, err := os.ReadDir(bin)
	must(t, err)
	var names []string
	for _, entry := range entries {
		name := entry.Name()
		names = append(names, name)
		help := f.run(name, "--help").stdout
		if !strings.Contains(help, "Example") || !strings.Contains(help, "Usage: "+name) {
			t.Errorf("%s --help:\n%s", name, help)
		}
		if version := f.run(name, "--version").stdout; !strings.HasPrefix(version, name+" 0.") {
			t.Errorf("%s --version: %s", name, version)
		}
		if r := f.fails([]string{name, "--no-such-flag"}, "no-such-flag"); r.stdout != "" && name != "hadooprun" {
			t.Errorf("%v", r)
		}
		info, err := entry.Info()
		must(t, err)
		if slices.Contains(binaries.Operators, name) && info.Size() >= 6.5e6 {
			t.Errorf("%s has %d bytes", name, info.Size())
		}
		if runtime.GOOS == "linux" {
			program, err := elf.Open(f.at(name))
			must(t, err)
			if program.Section(".interp") != nil {
				t.Errorf("%s is not static", name)
			}
			must(t, program.Close())
		}
	}
	sameRows(t, "binaries", names, append(words("localrun hadooprun"), binaries.Operators...))
}

func TestOperatorsImportNoRunnerAndNoDisplay(t *testing.T) {
	imports := folder{t: t, path: root}.run(words("go list -deps ./mappers/... ./reducers/...")...).stdout
	for _, banned := range words("relstream/localrun hadooprun internal/client internal/query mpb") {
		if strings.Contains(imports, banned) {
			t.Errorf("an operator imports %s", banned)
		}
	}
}

func TestInstalledBinariesOutliveTheCheckout(t *testing.T) {
	t.Parallel()
	f, installed := copyOf(t, "reference"), t.TempDir()
	for _, name := range words("hadoop internal localrun mappers reducers") {
		must(t, os.CopyFS(f.at("clone/"+name), os.DirFS(filepath.Join(root, name))))
	}
	f.sh("cp '" + root + "'/go.* clone/")
	f.with("GOBIN=" + installed).sh("go -C clone install -trimpath ./... && rm -r clone")
	for _, j := range referenceJobs {
		j.checkVerb(f.with("PATH=/usr/bin:/bin"), installed+"/localrun")
	}
	// Apart from its mappers, localrun looks for them on PATH.
	must(t, os.Rename(installed+"/localrun", f.at("localrun")))
	referenceJobs[0].checkVerb(f.with("PATH="+installed), f.at("localrun"))
	f.with("PATH=/nowhere").fails([]string{f.at("localrun"), "invert", "citations.txt"}, "cannot find query-map")
}

func TestRunScript(t *testing.T) {
	t.Parallel()
	f := copyOf(t, "reference")
	shown := f.run(root + "/run.sh").stdout
	for _, j := range referenceJobs {
		for _, row := range j.want {
			if !strings.Contains(shown, "\n"+row+"\n") {
				t.Errorf("./run.sh does not show %q:\n%s", row, shown)
			}
		}
		j.checkVerb(f, root+"/run.sh")
	}
}
