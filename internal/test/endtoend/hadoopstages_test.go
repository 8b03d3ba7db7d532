//go:build hadoop

package endtoend

import (
	"syscall"
	"testing"
)

func TestHadoopKeepsValuesExactBetweenStages(t *testing.T) {
	t.Parallel()
	r := newRanking(newFolder(t), "hadooprun")
	r.says(r.checkRows("--reducers", "3"), "stage 3 of 3", "sampling the keys")
}

func TestHadoopRunsStagesFromAPastedDryRun(t *testing.T) {
	t.Parallel()
	r := newRanking(newFolder(t), "hadooprun")
	script := r.run(r.rank("--order", byTotalIfExact, "--strategy", "broadcast", "--dry-run")...).stdout
	sameOrder(t, "rows", lines(r.run("sh", "-c", script).stdout), append([]string{rankedHeader}, ranked...))
	r.checkNothingIsLeftHere()
}

func TestHadoopStoppedInTheSecondStageLeavesNothing(t *testing.T) {
	t.Parallel()
	newRanking(newFolder(t), "hadooprun").stopInSecondStage(syscall.SIGTERM)
}
