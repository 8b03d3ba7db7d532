package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"relstream/internal/base/command"
	"relstream/internal/base/scratch"
	"relstream/internal/base/streamargs"
	"relstream/internal/client/binaries"
	"relstream/internal/client/driver"
	"relstream/internal/query/catalog"
)

// A rawJob is a user's own Streaming command line.
type rawJob struct {
	*submission
	args    []string
	options streamargs.Options
	// What we add to it.
	properties []string
	files      []catalog.Shipped
}

// runRaw hands a Streaming command line to Hadoop, and ends with Hadoop's exit status.
func runRaw(ctx context.Context, args []string) error {
	c := &client{}
	own, args := takeOwnFlags(args)
	return command.Command{
		Name: name, Flags: append(c.flags(), command.Bool(&c.dryRun, "dry-run", "")),
		Run: func([]string) (err error) {
			j := &rawJob{submission: &submission{client: c, echo: true}, args: args}
			if j.options, err = streamargs.Parse(args); err != nil {
				return err
			}
			local, err := scratch.New()
			if err != nil {
				return err
			}
			defer func() { err = errors.Join(err, c.cleanUp(ctx), local.Remove()) }()
			if err := c.start(local, c.dryRun); err != nil {
				return err
			}
			return j.submit(ctx)
		},
	}.Execute(own)
}

func (j *rawJob) submit(ctx context.Context) error {
	for _, option := range []string{"conf", "fs", "jt", "D"} {
		for _, value := range j.options[option] {
			j.generic = append(j.generic, "-"+option, value)
		}
	}
	args, err := j.complete()
	if err != nil {
		return err
	}
	if j.dryRun {
		text := j.jarCommand() + " " + command.ForShell(args...)
		if !j.local.IsEmpty() {
			j.local.Add(text)
			text = strings.TrimSpace(j.local.Text())
		}
		_, err := fmt.Println(text)
		return err
	}
	err = j.run(ctx, args)
	if output := j.options.First("output"); j.cutShort && j.submitted && !j.mayRun {
		j.leftovers = append(j.leftovers, output+"/_temporary")
	}
	if j.status != 0 && ctx.Err() == nil {
		return command.WithStatus(j.status, err)
	}
	return err
}

func takeOwnFlags(args []string) (own, rest []string) {
	for i := 0; i < len(args); i++ {
		flag, _, attached := strings.Cut(args[i], "=")
		switch {
		case flag == "--dry-run":
			own = append(own, args[i])
		case !slices.Contains([]string{"--hadoop", "--streaming-jar", "--queue", "--arch"}, flag):
			rest = append(rest, args[i])
		case attached || i+1 == len(args):
			own = append(own, args[i])
		default:
			own, i = append(own, args[i:i+2]...), i+1
		}
	}
	return own, rest
}

// complete returns the arguments with what we add.
// Of two -files or -archives only the first counts, and of two -D the last.
func (j *rawJob) complete() ([]string, error) {
	if j.queue != "" {
		j.properties = append(j.properties, queueProperty+j.queue)
	}
	if !j.options.Has("conf") && !j.sets(nameProperty, "mapred.job.name") {
		j.properties = append(j.properties, jobName(j.describe()))
	}
	if err := j.shipOperators(); err != nil {
		return nil, err
	}
	if err := j.watchCommands(); err != nil {
		return nil, err
	}
	var args []string
	for _, property := range j.properties {
		args = append(args, "-D", property)
	}
	for _, list := range []struct {
		option string
		ours   []catalog.Shipped
	}{{"files", j.files}, {"archives", nil}} {
		given := j.options.First(list.option)
		value, err := j.shipList(list.ours, given)
		if err != nil {
			return nil, err
		}
		if value != given {
			args = append(args, "-"+list.option, value)
		}
	}
	j.shipped = namesOf(j.files)
	return append(args, j.args...), nil
}

// sets reports whether the command line sets one of some properties.
func (j *rawJob) sets(names ...string) bool {
	return slices.ContainsFunc(slices.Concat(j.options["D"], j.options["jobconf"]), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return slices.Contains(names, name)
	})
}

// describe names the programs alone, as their arguments may not be for all of a cluster's users to see.
func (j *rawJob) describe() string {
	var programs []string
	for _, option := range []string{"mapper", "reducer"} {
		if argv := streamargs.SplitCommand(j.options.First(option)); argv != nil && argv[0] != "NONE" {
			programs = append(programs, path.Base(argv[0]))
		}
	}
	return cmp.Or(strings.Join(programs, " | "), "sort") + " into " + j.options.First("output")
}

// commands returns the places in args of the mapper, the combiner and the reducer.
func (j *rawJob) commands() (places []int) {
	for i := 1; i < len(j.args); i++ {
		if slices.Contains([]string{"-mapper", "-combiner", "-reducer"}, strings.Replace(j.args[i-1], "--", "-", 1)) {
			places = append(places, i)
		}
	}
	return places
}

// shipOperators adds those of our operators that a job runs but does not ship.
func (j *rawJob) shipOperators() error {
	given := slices.Concat(strings.Split(j.options.First("files"), ","), j.options["file"], j.options["cacheFile"])
	for _, i := range j.commands() {
		program, rest, _ := strings.Cut(j.args[i], " ")
		if !slices.Contains(binaries.Operators, program) {
			continue
		}
		if !slices.Contains(j.properties, smallerHeap) && !j.options.Has("conf") {
			j.properties = append(j.properties, smallerHeap)
		}
		isProgram := func(file string) bool { return path.Base(strings.ReplaceAll(file, "#", "/")) == program }
		if slices.ContainsFunc(given, isProgram) {
			continue
		}
		files, call, err := j.ship(program)
		if err != nil {
			return err
		}
		j.args[i] = strings.TrimSpace(call + " " + rest)
		if !slices.Contains(j.files, files[0]) {
			j.files = append(j.files, files...)
		}
	}
	return nil
}

var (
	// mayBeClass matches what Hadoop might not run as a command.
	mayBeClass = regexp.MustCompile(`^"?(?:(?:[\w$]+\.)*[A-Z][\w$]*|(?i:aggregate))"?$`)
	// shellPasses matches the -cmdenv settings that a shell hands on.
	shellPasses = regexp.MustCompile(`^(?:[A-Za-z_]\w*=\S*(?: |$))*$`)
)

// watchCommands has the job's commands leave notes if they fail, where that can change nothing else.
func (j *rawJob) watchCommands() error {
	variables := strings.Join(j.options["cmdenv"], " ")
	shellDiffers := !shellPasses.MatchString(variables) || strings.Contains(" "+variables, " PATH=")
	if j.dryRun || shellDiffers || j.options.Has("background") || j.sets("tmpfiles") {
		return nil
	}
	watch, err := j.watchTasks()
	j.files, j.properties = append(j.files, watch.script), append(j.properties, watch.property)
	for _, i := range j.commands() {
		value := streamargs.StripQuotes(j.args[i])
		program, _, _ := strings.Cut(value, " ")
		isRewritten := j.options.Has("file") && strings.Contains(program, "/") // by Hadoop, to the shipped file's name
		if program != "" && !isRewritten && !mayBeClass.MatchString(value) {
			j.args[i] = watch.prefix + value
		}
	}
	return err
}

// shipList returns a value of -files or -archives that has our files and then the user's.
func (j *rawJob) shipList(ours []catalog.Shipped, given string) (string, error) {
	var entries []string
	shipper := j.newShipper()
	for _, file := range ours {
		safe, err := shipper.makeSafe(file)
		entries = append(entries, driver.FileList([]catalog.Shipped{safe}))
		if err != nil {
			return "", err
		}
	}
	for entry := range strings.FieldsFuncSeq(given, func(r rune) bool { return r == ',' }) {
		if uri, err := url.Parse(entry); err == nil && (uri.Scheme == "" || uri.Scheme == "file") {
			base := path.Base(uri.Path)
			if shipper.baseNames[base] {
				alias := cmp.Or(uri.EscapedFragment(), url.PathEscape(base))
				safe, err := shipper.makeSafe(catalog.Shipped{Path: uri.Path, Name: alias})
				entry = driver.FileList([]catalog.Shipped{safe})
				if err != nil {
					return "", err
				}
			}
			shipper.baseNames[base] = true
		}
		entries = append(entries, entry)
	}
	return strings.Join(entries, ","), nil
}
