// Package endtoend holds the tests that run the built binaries as users do.
//
// Those without a build tag need only Go. The tags hadoop, cluster, duckdb and
// large each add the tests of one of run.sh's other commands.
package endtoend
