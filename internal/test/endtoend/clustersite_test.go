//go:build cluster

package endtoend

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// asUser returns a folder in which commands run as a new user, whose home on HDFS has a copy of another folder's files.
func asUser(t *testing.T, name string, home folder) folder {
	f := newFolder(t).with("HADOOP_USER_NAME="+name, "LC_ALL=C.UTF-8")
	put := fmt.Sprintf(`hadoop fs -put -d "$PWD" /user/%s && hadoop fs -chown -R %[1]s /user/%[1]s`, name)
	home.with("LC_ALL=C.UTF-8").sh(put)
	return f
}

func applicationOf(t tb, log string) string {
	t.Helper()
	id := regexp.MustCompile(`job(_\d+_\d+)`).FindStringSubmatch(log)
	if id == nil {
		t.Fatalf("no job's id in:\n%s", log)
	}
	return "application" + id[1]
}

func TestClusterReadsHiveFoldersFromAReleaseArchive(t *testing.T) {
	t.Parallel()
	home := newFolder(t)
	home.write("user/000000_0", "id,name\n1,Ada\n")
	home.write("user/000001_0", "id,name\n2,Bo\n")
	home.write("o/dt=1/000000_0", "id,shop,town\n1,10,100\n")
	home.write("o/dt=2/000000_0", "id,shop,town\n2,20,100\n2,10,200\n"+strings.Repeat("3,0,0\n", 20))
	home.write("o/.hive-staging/x", "junk\n")
	home.write("towns/000000_0", "town,city\n9,Stale\n")
	home.sh("mkdir o/dt=3")
	f, hadoop := asUser(t, "hive", home), newSpy(t)
	home.sh("hadoop fs -chown root /user/hive/o/.hive-staging && hadoop fs -chmod 700 /user/hive/o/.hive-staging")
	f.sh("mkdir release && tar -xzf " + os.Getenv("RELSTREAM_ARCHIVE") + " -C release --strip-components 1")
	f = f.atOddSite(t, "mapred-site.xml", "mapreduce.output.fileoutputformat.compress", "true",
		"mapreduce.output.fileoutputformat.compress.codec", "org.apache.hadoop.io.compress.SnappyCodec")
	verb := func(line string) result {
		return f.run(append(words(f.at("release/bin/hadooprun")+" "+line), hadoop.flags...)...)
	}

	r := verb("join user o --on id --strategy shuffle --columns name,shop")
	sameRows(t, "rows", lines(r.stdout), []string{"name\tshop", "Ada\t10", "Bo\t20", "Bo\t10"})
	f.says(r, "o: 20 unmatched rows", "3 rows")
	hadoop.wantStarts(7)
	application := applicationOf(t, r.stderr)
	status := f.run("yarn", "application", "-status", application).stdout
	if !strings.Contains(status, "Name : relstream join user, o\n") {
		t.Error(status)
	}

	f.write("shops/000000_0", "shop,sign\n10,Tea\n20,Jam\n")
	f.write("towns/000000_0", "town,city\n10,Lima\n20,Cusco\n")
	f.fails(words("hadooprun invert towns"), "./towns", "hdfs://127.0.0.1:9000/user/hive/towns")
	verb("join o ./shops ./towns --on shop=shop=town --columns id,sign,city -o out")
	hadoop.wantStarts(8)
	// The parts are in Snappy, and are named without their folder.
	r = verb("select out/part-* --where id>0")
	want := []string{"id\tsign\tcity", "1\tTea\tLima", "2\tJam\tCusco", "2\tTea\tLima"}
	sameRows(t, "broadcast", lines(r.stdout), want)
	hadoop.wantStarts(6)

	// The heap leaves room for an operator in a container of 1 GiB.
	showLaunch := words("yarn logs -applicationId", application, "-log_files", "launch_container.sh")
	launch := f.with("HADOOP_CLIENT_OPTS=").run(showLaunch...).stdout
	if !strings.Contains(launch, "-Xmx615m") {
		t.Errorf("%.3000s", launch)
	}
	if left := f.run("hadoop", "fs", "-ls", "-C").stdout; left != "o\nout\ntowns\nuser\n" {
		t.Errorf("left in the home folder:\n%s", left)
	}
}

func TestClusterReadsOneFileUnderTwoNamesOnceForEach(t *testing.T) {
	t.Parallel()
	home := newFolder(t)
	const name = "t[2024-01].csv" // which is no valid glob
	home.write(name, "id,n\n1,2\n")
	union := words("hadooprun union --all -D relstream.task.memory=600M", name, "hdfs:///user/alias/"+name)
	r := asUser(t, "alias", home).run(union...)
	sameOrder(t, "rows", lines(r.stdout), []string{"id\tn", "1\t2", "1\t2"})
}

func TestClusterPacksSmallFiles(t *testing.T) {
	t.Parallel()
	home := newFolder(t)
	want := []string{"id\tn"}
	for i := range 250 {
		name, text := fmt.Sprintf("t/dt=%d/%03d_0", i/100, i), fmt.Sprintf("id,n\n%d,1\n", i)
		switch i {
		case 7:
			name += " 城, {x}"
		case 8:
			name, text = name+".gz", compress(t, ".gz", text)
		}
		home.write(name, text)
		want = append(want, fmt.Sprintf("%d\t1", i))
	}
	f, hadoop := asUser(t, "small", home), newSpy(t)
	r := f.run(append(words("hadooprun select t --where n=1"), hadoop.flags...)...)
	sameOrder(t, "rows", lines(r.stdout), want)
	f.says(r, "for 1 task")
	hadoop.wantStarts(6)
}

func TestClusterSharesSortedInputEvenly(t *testing.T) {
	t.Parallel()
	home := newFolder(t)
	text, keys := sortedRows(40_000)
	half := strings.Index(text, keys[3000])
	home.write("t/a.gz", compress(t, ".gz", text[:half]))
	home.write("t/b.gz", compress(t, ".gz", "key,note\n"+text[half:]))
	f, hadoop := asUser(t, "sorted", home), newSpy(t)
	f.run(append(words("hadooprun order t --header --by key --reducers 4 -o out"), hadoop.flags...)...)
	hadoop.wantStarts(7)
	f.run("hadoop", "fs", "-get", "out", "out")
	f.wantEvenParts("out", 4, keys)
}

// It takes most of the cluster's memory, so it runs alone.
func TestClusterHoldsALineOf300MB(t *testing.T) {
	const values, size = 300_000, 999
	home := newFolder(t)
	rows := strings.Repeat(strings.Repeat("v", size)+",1\n", values/2)
	home.write("t/a.csv", "v,k\n"+rows)
	home.write("t/b.csv", "item,price\n"+rows)
	f := asUser(t, "hot", home)
	// Of large files only the first is sampled, so it is a mapper that finds the other header.
	once := words("hadooprun invert t --header -o out -D mapreduce.map.maxattempts=1")
	f.fails(once, "t/b.csv, line 1: this header has other columns")

	home.write("t/b.csv", "v,k\n"+rows)
	home.sh("hadoop fs -put -f t/b.csv /user/hot/t")
	f.says(f.run(once...), "running again with a heap")
	f.run("hadoop", "fs", "-get", "out", "out")
	part, err := os.Open(f.at("out/part-00000"))
	must(t, err)
	defer part.Close()
	got, err := io.ReadAll(part)
	must(t, err)
	value := strings.Repeat("v", size)
	want := "1\t" + strings.Repeat(value+",", values-1) + value + "\n"
	if string(got) != want || !f.exists("out/_SUCCESS") {
		t.Errorf("the part has %d bytes", len(got))
	}
	home.sh("hadoop fs -rm -r -skipTrash /user/hot")
}

func TestClusterHearsFromASilentOperator(t *testing.T) {
	h := upload(t, copyOf(t, "reference"))
	h.write("slow.sh", "cat >/dev/null; (sleep 35; echo a,b) | ./project-map 2")
	settings := words(`
		-D mapreduce.task.timeout=20000
		-D mapreduce.task.timeout.check-interval-ms=500
		-D mapreduce.map.maxattempts=1
		-D mapreduce.job.maps=1`)
	job := words("-files slow.sh,"+bin+"/project-map -mapper slow.sh -reducer NONE",
		"-input", h.at("students.txt"), "-output", h.at("out"))
	h.run(slices.Concat(streamingJar(t), settings, job)...)
	h.download("out")
	sameOrder(t, "rows", h.parts("out"), []string{"b\t"})
}
