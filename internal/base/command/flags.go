package command

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/docker/go-units"
	"github.com/urfave/cli/v2"
)

// A value hands each use of a flag, as typed, to a function.
type value struct {
	set      func(string) error
	isSwitch bool
}

func (v *value) Set(text string) error { return v.set(text) }
func (v *value) String() string        { return "" }
func (v *value) IsBoolFlag() bool      { return v.isSwitch }

func isSwitch(f cli.Flag) bool { return f.(*flag).Value.(*value).isSwitch }

// flag changes how the library shows a flag and keeps it from copying values between aliases.
type flag struct {
	*cli.GenericFlag
}

func (f *flag) String() string {
	var forms []string
	for _, name := range f.Names() {
		forms = append(forms, strings.Repeat("-", min(len(name), 2))+name)
	}
	form, usage := strings.Join(forms, ", "), f.Usage
	if before, rest, ok := strings.Cut(usage, "`"); ok {
		placeholder, after, _ := strings.Cut(rest, "`")
		form, usage = form+" "+placeholder, before+placeholder+after
	}
	return form + "\t" + usage
}

func newFlag(names, usage string, v *value) cli.Flag {
	all := strings.Split(names, ",")
	return &flag{&cli.GenericFlag{Name: all[0], Aliases: all[1:], Usage: usage, Value: v}}
}

// Func is a flag whose every value goes to set. Aliases follow the name after
// commas, and a `WORD` in usage names the value.
func Func(names, usage string, set func(string) error) cli.Flag {
	return newFlag(names, usage, &value{set: set})
}

// Switch is a flag that needs no value; set gets "true" where it has none.
func Switch(names, usage string, set func(string) error) cli.Flag {
	return newFlag(names, usage, &value{set: set, isSwitch: true})
}

// Bool is a flag that is on or off.
func Bool(dst *bool, names, usage string) cli.Flag {
	return Switch(names, usage, func(text string) (err error) {
		*dst, err = strconv.ParseBool(text)
		return err
	})
}

// String is a flag with one value. A second is an error, not a silent override.
func String(dst *string, names, usage string) cli.Flag {
	given := false
	return Func(names, usage, func(text string) error {
		switch {
		case text == "":
			return errors.New("it is empty")
		case given && text != *dst:
			return errors.New("it is given twice")
		}
		*dst, given = text, true
		return nil
	})
}

// Strings is a flag that may be repeated.
func Strings(dst *[]string, names, usage string) cli.Flag {
	return Func(names, usage, func(text string) error {
		*dst = append(*dst, text)
		return nil
	})
}

// Choice is a flag whose value is one of a few words.
func Choice[T ~string](dst *T, names, usage string, choices ...T) cli.Flag {
	words := make([]string, len(choices))
	for i, choice := range choices {
		words[i] = string(choice)
	}
	list := strings.Join(words, ", ")
	return Func(names, usage+": "+list, func(text string) error {
		*dst = T(strings.ToLower(text))
		if !slices.Contains(choices, *dst) {
			return fmt.Errorf("choose one of %s", list)
		}
		return nil
	})
}

// Int is a flag for a decimal number that is at least lowest.
func Int(dst *int, lowest int, names, usage string) cli.Flag {
	return Func(names, usage, func(text string) (err error) {
		if *dst, err = strconv.Atoi(text); err != nil || *dst < lowest {
			return fmt.Errorf("want a whole number, %d or more", lowest)
		}
		return nil
	})
}

// Size is a flag for an amount of memory.
func Size(dst *int, names, usage string) cli.Flag {
	return Func(names, usage, func(text string) (err error) {
		*dst, err = ParseSize(text)
		return err
	})
}

// ParseSize reads an amount of memory such as 64M or 2G.
func ParseSize(text string) (int, error) {
	size, err := units.RAMInBytes(text)
	if err != nil || size < 1<<10 || size > 1<<40 {
		return 0, errors.New("want a size with a unit, such as 64M or 2G, from 1K to 1T")
	}
	return int(size), nil
}
