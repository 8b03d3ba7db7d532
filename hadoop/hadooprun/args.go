package main

import (
	"encoding/xml"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"relstream/internal/base/streamargs"
	"relstream/internal/client/driver"
	"relstream/internal/query/catalog"
)

const (
	queueProperty = "mapreduce.job.queuename="
	nameProperty  = "mapreduce.job.name"
)

// marksSuccess is always false, as _SUCCESS follows the checks and the description.
const marksSuccess = "mapreduce.fileoutputcommitter.marksuccessfuljobs="

// defaults returns the settings that a job's rows depend on, which a site may have changed.
func defaults(job *driver.Job) []string {
	properties := []string{
		"mapreduce.fileoutputcommitter.algorithm.version=1", // under which a job that fails leaves no parts
		"mapreduce.map.env.LC_ALL=C.UTF-8",                  // or the task's JVM mangles the name of its file
		"stream.map.input.ignoreKey=true", "mapreduce.input.linerecordreader.line.maxlength=2147483647",
		"stream.non.zero.exit.is.failure=true", "mapreduce.map.failures.maxpercent=0",
	}
	if job.Reducer != nil {
		properties = append(properties, "mapreduce.reduce.failures.maxpercent=0", "stream.num.map.output.key.fields=1",
			"stream.map.output.field.separator=\t", "stream.reduce.input.field.separator=\t")
	}
	if job.Combiner != nil {
		properties = append(properties, "stream.num.reduce.output.key.fields=1",
			"stream.reduce.output.field.separator=\t", "mapreduce.output.textoutputformat.separator=\t")
	}
	return properties
}

// jobName returns the setting that names a job. The text stays text: it has no reference and no control character.
func jobName(text string) string {
	const longest = 120
	letters := []rune(strings.ReplaceAll(text, "${", "$ {"))
	letters = slices.DeleteFunc(letters[:min(len(letters), longest)], func(r rune) bool { return !unicode.IsPrint(r) })
	return nameProperty + "=" + string(letters)
}

// args returns the arguments of hadoop jar for a verb's job. If it is to be submitted, s is its submission.
func (r *runner) args(planned *driver.Job, output string, s *submission) ([]string, error) {
	job := new(*planned)
	job.Properties = slices.DeleteFunc(slices.Clone(job.Properties), func(setting string) bool {
		return strings.HasPrefix(setting, marksSuccess)
	})
	var own []string // which the user's settings override
	if r.queue != "" {
		own = append(own, queueProperty+r.queue)
	}
	if r.settings.Property(nameProperty, "mapred.job.name") == "" {
		own = append(own, jobName(job.Name))
	}
	if job.AfterMaps != nil { // a spare attempt may read its input later, which would call for another listing
		own = append(own, mapPhase.property("speculative")+"=false")
	}
	own = slices.Concat(own, []string{marksSuccess + "false"}, defaults(job), r.containers.properties(job))
	prefix := ""
	if s != nil {
		watch, err := s.watchTasks()
		if err != nil {
			return nil, err
		}
		job.Shipped, prefix = append(slices.Clip(job.Shipped), watch.script), watch.prefix
		own = append(own, watch.property,
			"mapreduce.client.output.filter=FAILED", "stream.stderr.reporter.prefix=reporter:")
	}
	if err := r.shipPrograms(job, prefix); err != nil {
		return nil, err
	}
	if s != nil {
		s.shipped = namesOf(job.Shipped)
	}
	if err := r.sortShipped(job); err != nil {
		return nil, err
	}
	conf, err := r.shipLongLists(job)
	return append(conf, job.Args(output, nil, own...)...), err
}

func namesOf(files []catalog.Shipped) (names []string) {
	for _, file := range files {
		names = append(names, file.Name)
	}
	return names
}

// shipPrograms ships a job's operators, and starts each command with prefix and the way to call its operator.
func (r *runner) shipPrograms(job *driver.Job, prefix string) error {
	var shipped []catalog.Shipped
	calls := map[string]string{}
	for _, program := range job.Programs() {
		files, call, err := r.ship(program)
		if err != nil {
			return err
		}
		calls[program], shipped = prefix+call, append(shipped, files...)
	}
	for _, argv := range []*[]string{&job.Mapper, &job.Combiner, &job.Reducer} {
		if *argv != nil {
			*argv = append([]string{calls[(*argv)[0]]}, (*argv)[1:]...)
		}
	}
	job.Shipped = append(shipped, job.Shipped...)
	return nil
}

// sortShipped leaves a job the files for -files. Those on Hadoop's file system
// go into a property, since -files takes them only with that system's name.
func (r *runner) sortShipped(job *driver.Job) error {
	const cacheFiles = "mapreduce.job.cache.files"
	var local, remote []catalog.Shipped
	shipper := r.newShipper()
	for _, file := range job.Shipped {
		if file.Remote {
			remote = append(remote, file)
			continue
		}
		safe, err := shipper.makeSafe(file)
		local = append(local, safe)
		if err != nil {
			return err
		}
	}
	job.Shipped = local
	if remote != nil {
		list := strings.TrimSuffix(driver.FileList(remote)+","+r.settings.Property(cacheFiles), ",")
		job.Properties = append(job.Properties, cacheFiles+"="+list)
	}
	return nil
}

// shipLongLists moves a long list of inputs or of shipped files into a file, and returns the -conf for it.
func (r *runner) shipLongLists(job *driver.Job) (option []string, err error) {
	const longest = 16 << 10
	var conf strings.Builder
	set := func(name string, values []string) {
		conf.WriteString("<property><name>" + name + "</name><value>")
		_ = xml.EscapeText(&conf, []byte(strings.Join(values, ","))) // a Builder never fails
		conf.WriteString("</value></property>\n")
	}
	const qualifier = 100 // about what Hadoop puts before a path to make it a URI
	if last := len(job.Inputs) - 1; len(strings.Join(job.Inputs[:last], ","))+last*qualifier > longest {
		var paths []string
		escaper := strings.NewReplacer(`\`, `\\`, ",", `\,`)
		for _, input := range job.Inputs[:last] {
			paths = append(paths, escaper.Replace(streamargs.EscapeGlob(input)))
		}
		set("mapreduce.input.fileinputformat.inputdir", paths)
		job.Inputs = job.Inputs[last:] // -input is required, and adds to them
	}
	if len(driver.FileList(job.Shipped)) > longest {
		var uris []string
		for _, file := range job.Shipped {
			if file.Path, err = filepath.Abs(file.Path); err != nil {
				return nil, err
			}
			uris = append(uris, "file:"+driver.FileList([]catalog.Shipped{file}))
		}
		set("tmpfiles", uris)
		job.Shipped = nil
	}
	if conf.Len() == 0 {
		return nil, nil
	}
	// Each property is exported to the tasks, and Linux limits a variable.
	job.Properties = append(job.Properties, "stream.jobconf.truncate.limit=40000")
	file, err := r.local.Write("conf", "<configuration>\n"+conf.String()+"</configuration>\n")
	return []string{"-conf", file}, err
}
