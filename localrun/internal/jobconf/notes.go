package jobconf

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
)

func (b *builder) note(format string, args ...any) {
	b.Notes = append(b.Notes, fmt.Sprintf(format, args...))
}

// warn explains what Hadoop, and so localrun, does differently from what the command line suggests.
func (b *builder) warn() {
	b.warnOfOptions()
	b.warnOfKeyFields()
	b.warnOfVariables()
	b.warnOfShell("mapper", b.Mapper)
	b.warnOfShell("combiner", b.Combiner)
	b.warnOfShell("reducer", b.Reducer)
	b.warnOfSeparators()
	for _, direction := range directions {
		format := strings.ToLower(b.Properties.Get(direction))
		if format != "" && format != "text" && format != "keyonlytext" {
			b.note("%s=%s is unknown, and so means text", direction, format)
		}
	}
	if b.Properties["mapreduce.input.fileinputformat.split.maxsize"] != "" {
		b.note("Streaming ignores split.maxsize; for smaller splits set mapreduce.job.maps")
	}
	if b.Properties["mapred.input.format.class"]+b.Properties["mapred.output.format.class"] != "" {
		b.note("Streaming overwrites the format classes set with -D; use -inputformat or -outputformat")
	}
	slices.Sort(b.Notes)
}

var shellOperators = []string{"|", "||", "&&", ";", ">", ">>", "<", "2>&1"}

func (b *builder) warnOfShell(option string, stage Stage) {
	given := b.options.First(option)
	for _, arg := range stage.Argv {
		quoted := strings.Contains(given, "'"+arg+"'") || strings.Contains(given, `"`+arg+`"`)
		if slices.Contains(shellOperators, arg) && !quoted {
			b.note(`there is no shell, so the %s in -%s is only an argument of %s; `+
				`for a pipeline write -%s "sh -c '…'"`, arg, option, stage.Argv[0], option)
			return
		}
	}
}

func (b *builder) warnOfSeparators() {
	for name, value := range b.Properties {
		if !strings.HasSuffix(name, "separator") {
			continue
		}
		looksEscaped := value == `\t` || strings.HasPrefix(value, `\00`) || strings.HasPrefix(value, `\u00`)
		if value == "" {
			b.note("%s is empty, and an empty value is dropped, so the default applies", name)
		} else if looksEscaped {
			b.note("%s=%s is those very characters: properties have no escapes", name, value)
		}
	}
}

var variableReference = regexp.MustCompile(`\$\{env\.(\w+)`)

func (b *builder) warnOfVariables() {
	for name, value := range b.Properties {
		for _, m := range variableReference.FindAllStringSubmatch(value, -1) {
			if _, given := b.Properties.containerVariable(m[1]); !given && os.Getenv(m[1]) != "" {
				b.note("%s takes %s from your environment, as Hadoop's local mode does; "+
					"on YARN a task has its own, so set it with mapreduce.map.env and mapreduce.reduce.env",
					name, m[1])
			}
		}
	}
}

func (b *builder) warnOfOptions() {
	takenOnce := []string{
		"files", "archives", "output", "mapper", "combiner", "reducer", "numReduceTasks", "inputformat", "partitioner",
	}
	for _, option := range takenOnce {
		if len(b.options[option]) > 1 {
			b.note("-%s is given more than once, and only the first counts", option)
		}
	}
	for _, setting := range b.options["cmdenv"] {
		if before, _, cut := strings.Cut(setting, " "); cut {
			b.note("-cmdenv is split at blanks, so %q sets %s", setting, before)
		}
	}
	if b.options.Has("combiner") && b.Reducers == 0 {
		b.note("a job without reducers never runs its combiner")
	} else if b.options.Has("combiner") && b.Reducer.Class == Aggregate {
		b.note("-reducer aggregate brings its own combiner, which replaces -combiner")
	}
}

func (b *builder) warnOfKeyFields() {
	if b.Comparator == nil && b.Properties[comparatorOptions] != "" {
		b.note("%s does nothing without -D %s=%sKeyFieldBasedComparator", comparatorOptions, comparatorClass, lib)
	}
	if b.Partitioner == nil && b.Properties[partitionerOptions]+b.Properties[partitionFields] != "" {
		b.note("the partitioner's options do nothing without -partitioner %sKeyFieldBasedPartitioner", lib)
	}
	if b.Comparator == nil {
		return
	}
	for _, word := range b.Comparator.Ignored {
		b.note("the comparator ignores %s: it knows only -n, -r, -nr and -k", word)
	}
	separator := b.text("mapreduce.map.output.key.field.separator", "\t")
	keyIsCutFromLine := b.Mapper.Argv != nil && !b.MapOut.KeyOnly && separator == b.MapOut.Separator
	if field := b.Comparator.LastField(); keyIsCutFromLine && field > b.MapOut.KeyFields {
		b.note("the comparator sees only the key, which has no field %d; "+
			"set stream.num.map.output.key.fields=%d", field, field)
	}
}
