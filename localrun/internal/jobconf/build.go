package jobconf

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"relstream/internal/base/command"
	"relstream/internal/base/streamargs"
	"relstream/internal/format/codec"
	"relstream/localrun/internal/cache"
	"relstream/localrun/internal/input"
	"relstream/localrun/internal/keyfield"
)

const (
	mapred = "org.apache.hadoop.mapred."
	lib    = mapred + "lib."
)

// MaxReducers is the most that a job may ask for.
const MaxReducers = 10_000

func localPath(path string) (string, error) {
	local, ok := streamargs.LocalPath(path)
	if !ok {
		return "", fmt.Errorf("%s: %w", path, errNoHDFS)
	} else if local == "" {
		return "", errors.New("a path is empty")
	}
	return filepath.Abs(local)
}

func (b *builder) paths() (err error) {
	const inputDir, prefix = "mapreduce.input.fileinputformat.inputdir", "mapreduce.input.fileinputformat."
	lists := b.options["input"]
	if earlier := b.Properties[inputDir]; earlier != "" {
		lists = append([]string{earlier}, lists...)
	}
	var uris []string
	for _, list := range lists {
		for _, pattern := range streamargs.SplitPaths(b.Properties.Expand(list)) {
			absolute, err := localPath(pattern)
			if err != nil {
				return fmt.Errorf("-input: %w", err)
			}
			pattern, _ = streamargs.LocalPath(pattern)
			b.Input.Patterns, uris = append(b.Input.Patterns, pattern), append(uris, "file:"+absolute)
		}
	}
	b.Input.Recursive = b.truth(prefix+"input.dir.recursive", false)
	b.Input.IgnoreFolders = b.truth(prefix+"input.dir.nonrecursive.ignore.subdirs", false)
	b.Input.MinSize, b.Input.BlockSize = b.number(prefix+"split.minsize", 1), b.number("fs.local.block.size", 0)
	b.Input.Maps = b.number("mapreduce.job.maps", 1)
	if b.Output.Dir, err = localPath(b.Properties.Expand(b.options.First("output"))); err != nil {
		return fmt.Errorf("-output: %w", err)
	}
	b.Properties[inputDir] = strings.Join(uris, ",")
	return nil
}

func (b *builder) shipped() error {
	if err := b.shipURIs(b.listedURIs("files", "cacheFile"), false); err != nil {
		return err
	}
	if err := b.shipURIs(b.listedURIs("archives", "cacheArchive"), true); err != nil {
		return err
	}
	for _, path := range b.options["file"] {
		if err := b.ship(path, "", false); err != nil {
			return fmt.Errorf("cannot ship %s: %w", path, err)
		}
	}
	return nil
}

// listedURIs returns the "files" or the "archives" that the job ships, by any of Hadoop's ways to say so.
func (b *builder) listedURIs(kind, oldOption string) []string {
	lists := []string{
		cmp.Or(b.options.First(kind), b.Properties.Get("tmp"+kind)),
		b.Properties.Get("mapreduce.job.cache." + kind),
	}
	lists = append(lists, b.options[oldOption]...)
	return strings.FieldsFunc(strings.Join(lists, ","), func(r rune) bool { return r == ',' })
}

func (b *builder) shipURIs(uris []string, archive bool) error {
	for _, uri := range uris {
		if strings.ContainsAny(uri, " \"<>\\^`{|}") {
			return fmt.Errorf("cannot ship %q: Hadoop reads it as a URI, "+
				"in which a blank or special character must be written as %%20 and the like", uri)
		}
		uri, alias, _ := strings.Cut(uri, "#")
		if err := b.shipEscaped(uri, alias, archive); err != nil {
			return fmt.Errorf("cannot ship %s: %w", uri, err)
		}
	}
	return nil
}

// shipEscaped is ship for a path and an alias that are percent-encoded.
func (b *builder) shipEscaped(path, alias string, archive bool) error {
	path, err := url.PathUnescape(path)
	if err != nil {
		return err
	}
	alias, err = url.PathUnescape(alias)
	if err != nil {
		return err
	}
	return b.ship(path, alias, archive)
}

func (b *builder) ship(path, alias string, archive bool) error {
	path, err := localPath(path)
	if err != nil {
		return err
	}
	if _, err := os.Stat(path); err != nil {
		return errors.Unwrap(err)
	}
	name := cmp.Or(alias, filepath.Base(path))
	if !filepath.IsLocal(name) {
		return fmt.Errorf("the name %q is outside the task's folder", name)
	}
	b.Shipped = append(b.Shipped, cache.Item{Path: path, Name: name, Archive: archive})
	return nil
}

// javaClass matches what can only be meant as a class: three parts or more, the last capitalised.
var javaClass = regexp.MustCompile(`^([a-z][a-z0-9_]*\.){2,}[A-Z][\w$]+$`)

func (b *builder) stage(option, property string, classes map[string]Class) (Stage, error) {
	text := b.options.First(option)
	if class, ok := classes[text]; ok || !b.options.Has(option) {
		return Stage{Class: class}, nil
	}
	isShipped := slices.ContainsFunc(b.Shipped, func(item cache.Item) bool { return item.Name == text })
	if javaClass.MatchString(text) && !isShipped {
		return Stage{}, notEmulated("the Java class " + text)
	}
	// A program that -file ships is called by its name alone.
	program, rest, _ := strings.Cut(text, " ")
	if slices.ContainsFunc(b.options["file"], func(file string) bool { return sameFile(file, program) }) {
		text = strings.TrimSuffix(filepath.Base(program)+" "+rest, " ")
	}
	b.Properties["stream."+property+".streamprocessor"] = url.QueryEscape(text)
	argv := streamargs.SplitCommand(text)
	if argv == nil {
		return Stage{}, fmt.Errorf("-%s is empty", option)
	}
	return Stage{Argv: argv}, nil
}

func sameFile(a, b string) bool {
	first, err1 := os.Stat(a)
	second, err2 := os.Stat(b)
	return err1 == nil && err2 == nil && os.SameFile(first, second) && first.Mode().IsRegular()
}

func (b *builder) stages() (err error) {
	count := b.number("mapreduce.job.reduces", 1)
	if count < 0 || count > MaxReducers {
		return fmt.Errorf("the number of reducers is %d, but must be from 0 to the limit of %d", count, MaxReducers)
	}
	mappers := map[string]Class{"": Identity, lib + "IdentityMapper": Identity, lib + "InverseMapper": Inverse}
	reducers := map[string]Class{lib + "IdentityReducer": Identity}
	if b.Mapper, err = b.stage("mapper", "map", mappers); err != nil {
		return err
	}
	if b.Combiner, err = b.stage("combiner", "combine", reducers); err != nil {
		return err
	}
	b.ReducersFixed = b.Properties["mapreduce.job.reduces"] != ""
	switch reducer := b.options.First("reducer"); {
	case reducer == "NONE" || count == 0:
		count, b.ReducersFixed, b.Combiner = 0, true, Stage{}
	case strings.EqualFold(reducer, "aggregate"):
		b.Reducer.Class, b.Combiner = Aggregate, Stage{Class: Aggregate}
	case !b.options.Has("reducer"):
		b.Reducer.Class = Identity
	default:
		if b.Reducer, err = b.stage("reducer", "reduce", reducers); err != nil {
			return err
		}
	}
	b.Reducers = int(count)
	return nil
}

func (b *builder) stream(task, direction string) Stream {
	name := "stream." + task + "." + direction
	return Stream{
		Separator: b.text(name+".field.separator", "\t"),
		KeyFields: int(max(b.number("stream.num."+task+"."+direction+".key.fields", 1), 1)),
		KeyOnly:   strings.EqualFold(b.Properties.Get(name), "keyonlytext"),
	}
}

var codecs = map[string]codec.Codec{
	"DefaultCodec": codec.Deflate, "DeflateCodec": codec.Deflate, "GzipCodec": codec.Gzip, "BZip2Codec": codec.Bzip2,
}

func (b *builder) formats() error {
	switch format := b.options.First("inputformat"); format {
	case "", "TextInputFormat", mapred + "TextInputFormat":
		b.Input.Delimiter = b.Properties.Get("textinputformat.record.delimiter")
	case "KeyValueTextInputFormat", mapred + "KeyValueTextInputFormat":
		b.Input.Format = input.KeyValue
		separator := cmp.Or(b.Properties.Get("mapreduce.input.keyvaluelinerecordreader.key.value.separator"), "\t")
		b.Input.KeySeparator = byte([]rune(separator)[0])
	case lib + "NLineInputFormat":
		b.Input.Format, b.Input.LinesPerMap = input.NLine, b.number("mapreduce.input.lineinputformat.linespermap", 1)
	default:
		return unknownClass("-inputformat", format, "NLineInputFormat")
	}
	if format := b.options.First("outputformat"); format != "" && format != mapred+"TextOutputFormat" {
		return unknownClass("-outputformat", format, "TextOutputFormat")
	}
	b.MapIn, b.MapOut = b.stream("map", "input"), b.stream("map", "output")
	b.ReduceIn, b.ReduceOut = b.stream("reduce", "input"), b.stream("reduce", "output")
	b.MapInKey = b.MapIn.KeyOnly || !b.truth("stream.map.input.ignoreKey", b.Input.Format == input.Text)

	b.Output.Separator = b.text("mapreduce.output.textoutputformat.separator", "\t")
	b.Output.Lazy = b.options.Has("lazyOutput")
	b.Output.Success = b.truth("mapreduce.fileoutputcommitter.marksuccessfuljobs", true)
	if b.truth("mapreduce.output.fileoutputformat.compress", false) {
		const home = "org.apache.hadoop.io.compress."
		class := strings.TrimSpace(b.text("mapreduce.output.fileoutputformat.compress.codec", home+"DefaultCodec"))
		name, known := strings.CutPrefix(class, home)
		b.Output.Codec = codecs[name]
		if !known || b.Output.Codec == codec.None {
			return notEmulated("output with the codec " + class)
		}
	}
	return nil
}

// unknownClass refuses a class, pointing out where only its package is amiss.
func unknownClass(what, class, emulated string) error {
	if !strings.HasSuffix("."+class, "."+emulated) {
		return notEmulated(what + " " + class)
	}
	if emulated == "TextOutputFormat" {
		return fmt.Errorf("%s %s: Hadoop Streaming needs the name %s", what, class, mapred+emulated)
	}
	return fmt.Errorf("%s %s: Hadoop Streaming needs the name %s", what, class, lib+emulated)
}

const (
	partitionerOptions = "mapreduce.partition.keypartitioner.options"
	comparatorOptions  = "mapreduce.partition.keycomparator.options"
	partitionFields    = "num.key.fields.for.partition"
	comparatorClass    = "mapreduce.job.output.key.comparator.class"
)

func (b *builder) shuffle() (err error) {
	separator := b.text("mapreduce.map.output.key.field.separator", "\t")
	switch class := cmp.Or(b.options.First("partitioner"), b.Properties.Get("mapred.partitioner.class")); class {
	case "", lib + "HashPartitioner":
	case lib + "KeyFieldBasedPartitioner":
		options := b.Properties.Get(partitionerOptions)
		if b.Properties[partitionFields] != "" {
			if n := b.number(partitionFields, 0); n > 0 {
				options = fmt.Sprintf("-k1,%d", n)
			} else {
				options = ""
			}
		}
		if b.Partitioner, err = keyfield.Parse(options, separator); err != nil {
			return fmt.Errorf("%s: %w", partitionerOptions, err)
		}
	default:
		return unknownClass("-partitioner", class, "KeyFieldBasedPartitioner")
	}
	switch class := strings.TrimSpace(b.Properties.Get(comparatorClass)); class {
	case "", "org.apache.hadoop.io.Text$Comparator":
	case lib + "KeyFieldBasedComparator", "org.apache.hadoop.mapreduce.lib.partition.KeyFieldBasedComparator":
		if b.Comparator, err = keyfield.Parse(b.Properties.Get(comparatorOptions), separator); err != nil {
			return fmt.Errorf("%s: %w", comparatorOptions, err)
		}
	default:
		return unknownClass(comparatorClass, class, "KeyFieldBasedComparator")
	}
	return nil
}

func (b *builder) limits() (err error) {
	count := func(name string, otherwise, least, most int64) int {
		return int(min(max(b.number(name, otherwise), least), most))
	}
	b.Limits = Limits{
		Memory:         DefaultMemory,
		ChildPercent:   count(ChildPercentProperty, 25, 5, 95),
		SortBuffer:     count("mapreduce.task.io.sort.mb", 0, 1, 2047) << 20,
		MinSpills:      count("mapreduce.map.combine.minspills", 0, 2, math.MaxInt32),
		Timeout:        time.Duration(count("mapreduce.task.timeout", 0, 0, 1<<40)) * time.Millisecond,
		MapAttempts:    count("mapreduce.map.maxattempts", 1, 1, 100),
		ReduceAttempts: count("mapreduce.reduce.maxattempts", 1, 1, 100),
		MaxCounters:    count("mapreduce.job.counters.max", 120, 0, math.MaxInt32),
		FailOnStatus:   b.truth("stream.non.zero.exit.is.failure", true),
		EarlyExitFrom:  b.number("stream.minRecWrittenToEnableSkip_", math.MaxInt64),
		ReporterPrefix: b.text("stream.stderr.reporter.prefix", "reporter:"),
		ValueOrder:     ValueOrder(b.Properties.Get(ValueOrderProperty)),
		CombinerRuns:   CombinerRuns(b.Properties.Get(CombinerRunsProperty)),
		SpillRecords:   count(SpillProperty, math.MaxInt64, 1, math.MaxInt64),
	}
	if !slices.Contains([]ValueOrder{"", Sorted, Reversed, Shuffled}, b.ValueOrder) {
		return fmt.Errorf("%s must be %s, %s or %s", ValueOrderProperty, Sorted, Reversed, Shuffled)
	}
	if !slices.Contains([]CombinerRuns{"", Never, Once, Many}, b.CombinerRuns) {
		return fmt.Errorf("%s must be %s, %s or %s", CombinerRunsProperty, Never, Once, Many)
	}
	if b.CombinerRuns == Never {
		b.Combiner = Stage{}
	}
	if size := b.Properties.Get(MemoryProperty); size != "" {
		if b.Memory, err = command.ParseSize(size); err != nil {
			return fmt.Errorf("%s: %w", MemoryProperty, err)
		}
	}
	return nil
}
