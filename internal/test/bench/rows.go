//go:build bench

package main

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
)

// A row is one of our jobs and what it is held against.
// Scripts run in the data folder and write out, a file or a folder.
type row struct {
	name   string
	script string
	digest digester
	rivals []rival
}

// A rival is a peer's script for the same job, or ours for a job to compare with.
type rival struct {
	name   string
	needs  string // a program
	script string
	target float64 // the highest ratio that is good enough; zero if it only checks our result
	// ours is set if this is another job of ours, whose result may differ; perByte if times are divided by input size.
	ours, perByte bool
}

func (r rival) isInstalled() bool {
	if r.needs == "" {
		return true
	}
	_, err := exec.LookPath(os.ExpandEnv(r.needs))
	return err == nil
}

func duckdb(target float64, query string) rival {
	script := fmt.Sprintf(`duckdb -c "copy (%s) to 'out' (header false, delimiter '\t')"`, query)
	return rival{name: "DuckDB", needs: "duckdb", target: target, script: script}
}

const streamingJar = `"$HADOOP_HOME"/share/hadoop/tools/lib/hadoop-streaming*.jar`

// Hadoop gets a plain JVM with room, not the one that the tests tune for short jobs.
func hadoop(target float64, args string) rival {
	const start = `HADOOP_OPTS=-Xmx4g "$HADOOP_HOME/bin/hadoop" jar ` + streamingJar
	const tasks = "-D mapreduce.local.map.tasks.maximum=%[1]d -D mapreduce.local.reduce.tasks.maximum=%[1]d"
	return rival{
		name:   "Hadoop, local mode",
		needs:  "$HADOOP_HOME/bin/hadoop",
		target: target,
		script: start + " " + fmt.Sprintf(tasks, runtime.NumCPU()) + " " + args,
	}
}

func twin(name, script string) rival {
	return rival{name: name + ", for each byte", script: script, target: 2, ours: true, perByte: true}
}

func invertScript(file string) string { return "localrun invert " + file + " -o out" }

func invertInDuckDB(target float64, file string) rival {
	return duckdb(target, "select cited, string_agg(citing, ',') from '"+file+"' group by cited order by cited")
}

func joinInDuckDB(target float64, sales, items string) rival {
	const query = "select item, id, qty, price, shop, name, maker " +
		"from read_csv('%s', types = {price: 'varchar'}) join '%s' using (item)"
	return duckdb(target, fmt.Sprintf(query, sales, items))
}

func aggregateScript(file string) string {
	return "localrun aggregate " + file + " --by item --compute 'count(*), sum(qty), avg(price)' -o out"
}

func aggregateInDuckDB(target float64, file string) rival {
	return duckdb(target, "select item, count(*), sum(qty), avg(price) from '"+file+"' group by item")
}

func tsvUtils(target float64, program, args string) rival {
	return rival{name: program, needs: program, target: target, script: program + " -d , -H " + args + " > out"}
}

const (
	joinScript    = "localrun join sales.csv items.csv --on item -o out"
	projectScript = "project-map 2,4 < sales.csv > out"
	selectScript  = "select-map 'qty > 25 and price < 50' < sales.csv > out"
	oneLineArgs   = "-input line.csv -output out -mapper cat -reducer cat"
	sortAndJoin   = `export LC_ALL=C
		sort -S 2G -t , -k 2,2 sales.csv > a.tmp
		sort -S 2G -t , -k 1,1 items.csv > b.tmp
		join -t , -1 2 -2 1 a.tmp b.tmp > out`
)

func rows() []row { return slices.Concat(peerRows(), twinRows(), growthRows()) }

// reducersOnAllCores ends the arguments of a Streaming job.
func reducersOnAllCores() string { return fmt.Sprint(" -numReduceTasks ", runtime.NumCPU()) }

// peerRows hold our jobs against other programs.
func peerRows() []row {
	invertArgs := "-input cite.csv -output out -mapper invert-map -reducer invert-reduce" + reducersOnAllCores()
	return []row{
		{
			name:   "invert",
			script: invertScript("cite.csv"),
			digest: lists,
			rivals: []rival{invertInDuckDB(0.6, "cite.csv"), hadoop(0.1, invertArgs)},
		},
		{
			name:   "join",
			script: joinScript,
			digest: fields,
			rivals: []rival{joinInDuckDB(0.8, "sales.csv", "items.csv")},
		},
		{
			name:   "join, two columns",
			script: joinScript + " --columns id,name",
			digest: fields,
			rivals: []rival{duckdb(0.8, "select id, name from 'sales.csv' join 'items.csv' using (item)")},
		},
		{
			name:   "join, shuffle",
			script: joinScript + " --strategy shuffle",
			digest: fields,
			rivals: []rival{{name: "GNU sort + join", needs: "join", script: sortAndJoin, target: 0.5}},
		},
		{
			name:   "aggregate",
			script: aggregateScript("sales.csv"),
			digest: means,
			rivals: []rival{aggregateInDuckDB(1, "sales.csv")},
		},
		{
			name:   "project-map",
			script: projectScript,
			digest: fields,
			rivals: []rival{tsvUtils(1, "tsv-select", "-f 2,4 sales.csv")},
		},
		{
			name:   "select-map",
			script: selectScript,
			digest: fields,
			rivals: []rival{tsvUtils(0.8, "tsv-filter", "--gt 3:25 --lt 4:50 sales.csv")},
		},
		{
			name:   "one-line job",
			script: "localrun " + oneLineArgs,
			digest: fields,
			rivals: []rival{hadoop(1.0/30, oneLineArgs)},
		},
	}
}

// twinRows hold our jobs on awkward input against the same jobs on plain input.
func twinRows() []row {
	invert := func(kind, file string) row {
		return row{
			name:   "invert, " + kind,
			script: invertScript(file),
			digest: lists,
			rivals: []rival{twin("invert", invertScript("cite.csv")), invertInDuckDB(0, file)},
		}
	}
	const byFields = "-D mapreduce.job.output.key.comparator.class=" +
		"org.apache.hadoop.mapred.lib.KeyFieldBasedComparator " +
		"-D mapreduce.map.output.key.field.separator=, " +
		"-D 'mapreduce.partition.keycomparator.options=-k2,2n -k1,1r' "
	sortArgs := "-D stream.map.output.field.separator=, -D stream.num.map.output.key.fields=2 " +
		"-input cite.csv -output out -mapper cat -reducer cat" + reducersOnAllCores()
	return []row{
		invert("URL keys", "cite-url.csv"),
		invert("Zipf keys", "cite-zipf.csv"),
		invert("sorted input", "cite-sorted.csv"),
		{
			name:   "aggregate, quoted CSV",
			script: aggregateScript("sales-quoted.csv"),
			digest: means,
			rivals: []rival{twin("aggregate", aggregateScript("sales.csv")), aggregateInDuckDB(0, "sales.csv")},
		},
		{
			name:   "project-map, quoted CSV",
			script: strings.ReplaceAll(projectScript, "sales.csv", "sales-quoted.csv"),
			digest: fields,
			rivals: []rival{twin("project-map", projectScript), tsvUtils(0, "tsv-select", "-f 2,4 sales.csv")},
		},
		{
			name:   "sort, KeyFieldBasedComparator",
			script: "localrun " + byFields + sortArgs,
			digest: fields,
			rivals: []rival{twin("sort by bytes", "localrun "+sortArgs), {name: "cat", script: "cat cite.csv > out"}},
		},
	}
}

// growthRows hold our jobs on ten times the data against the same jobs on the usual data.
func growthRows() []row {
	growth := func(name, script string, digest digester, check rival) row {
		return row{
			name:   name + ", 10 × the data",
			script: strings.ReplaceAll(script, ".csv", "-x10.csv"),
			digest: digest,
			rivals: []rival{{name: "the usual data", script: script, target: 13, ours: true}, check},
		}
	}
	const shuffleJoin = joinScript + " --strategy shuffle --memory 256M"
	return []row{
		growth("invert in 256M", invertScript("cite.csv")+" --memory 256M", lists, invertInDuckDB(0, "cite-x10.csv")),
		growth("join, shuffle, in 256M", shuffleJoin, fields, joinInDuckDB(0, "sales-x10.csv", "items-x10.csv")),
		growth("project-map", projectScript, fields, tsvUtils(0, "tsv-select", "-f 2,4 sales-x10.csv")),
		growth("select-map", selectScript, fields, tsvUtils(0, "tsv-filter", "--gt 3:25 --lt 4:50 sales-x10.csv")),
	}
}

// clusterRows hold a verb against the job at its heart, which is given one mapper as the verb's is.
func clusterRows() []row {
	const input, output = "hdfs:///bench/cite-small.csv", "/bench/out"
	bare := func(mapper, reducer string) []rival {
		files := "$(command -v " + strings.Fields(mapper)[0] + ")"
		if reducer != "NONE" {
			files += ",$(command -v " + reducer + ")"
		}
		const job = "hadoop jar %s -D mapreduce.job.maps=1 -files %s -input %s -output %s -mapper '%s' -reducer %s"
		script := fmt.Sprintf(job, streamingJar, files, input, output, mapper, reducer)
		return []rival{{name: "the bare job", target: 1.4, script: script}}
	}
	return []row{
		{"hadooprun invert", "hadooprun invert " + input + " -o " + output, lists, bare("invert-map", "invert-reduce")},
		{"hadooprun project", "hadooprun project " + input + " --columns 2,1 -o " + output, fields,
			bare("project-map 2,1", "NONE")},
	}
}
