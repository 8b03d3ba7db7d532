//go:build cluster

package endtoend

import (
	"strings"
	"syscall"
	"testing"
)

func TestClusterRunsStagesAndIsLeftClean(t *testing.T) {
	t.Parallel()
	r := newRanking(asUser(t, "ranker", newFolder(t)), "hadooprun")
	r.says(r.checkRows(), "stage 3 of 3")

	_, second, _ := strings.Cut(r.stopInSecondStage(syscall.SIGINT), "stage 2 of 3")
	status := r.run("yarn", "application", "-status", applicationOf(t, second)).stdout
	left := r.try("hadoop", "fs", "-ls", "-C", ".", "/tmp/hadoop-yarn/staging/ranker/.staging").stdout
	if !strings.Contains(status, "Final-State : KILLED") || left != "" {
		t.Errorf("%s\nleft: %s", status, left)
	}
}
