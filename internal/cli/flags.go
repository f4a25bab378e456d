package cli

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"krawl/internal/platform/timeutil"
)

// environmentName is the variable that stands for a flag.
func environmentName(flag string) string {
	return "KRAWL_" + strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))
}

// flagOnly marks a flag that has no variable.
const flagOnly = "krawl_flag_only"

func ignoreEnvironment(flags *pflag.FlagSet, names ...string) {
	for _, name := range names {
		_ = flags.SetAnnotation(name, flagOnly, []string{}) // it fails only for an unknown flag
	}
}

// ignoreAllEnvironment is for a command whose own flags describe one request.
func ignoreAllEnvironment(flags *pflag.FlagSet) {
	flags.VisitAll(func(f *pflag.Flag) { ignoreEnvironment(flags, f.Name) })
}

// applyEnvironment sets each flag that was not given from its variable.
func applyEnvironment(flags *pflag.FlagSet, getenv func(string) string) (err error) {
	flags.VisitAll(func(f *pflag.Flag) {
		// A file of variables saved on Windows leaves a carriage return on each.
		value := strings.TrimSpace(getenv(environmentName(f.Name)))
		if f.Changed || value == "" || !hasVariable(f) {
			return
		}
		if setErr := f.Value.Set(value); setErr != nil {
			err = errors.Join(err, fmt.Errorf("%s, which sets --%s: %w", environmentName(f.Name), f.Name, setErr))
		}
	})
	return err
}

func hasVariable(f *pflag.Flag) bool {
	return f.Name != "help" && f.Name != "version" && f.Annotations[flagOnly] == nil
}

// funcFlag is a flag that is read by a function.
type funcFlag struct {
	kind string
	text string
	set  func(string) error
}

func (v *funcFlag) String() string { return v.text }
func (v *funcFlag) Type() string   { return v.kind }

func (v *funcFlag) Set(text string) error {
	v.text = text
	return v.set(text)
}

// define declares a flag. Its default is written as a user would, and must parse.
func define[T any](
	flags *pflag.FlagSet, target *T, name, kind, defaultText string, parse func(string) (T, error), usage string,
) {
	v := &funcFlag{kind: kind, set: func(text string) (err error) {
		*target, err = parse(text)
		return err
	}}
	if defaultText != "" {
		if err := v.Set(defaultText); err != nil {
			panic(err)
		}
	}
	flags.Var(v, name, usage)
}

// defineList declares a flag that takes a comma-separated list, and may be repeated.
func defineList[T any](
	flags *pflag.FlagSet, target *[]T, name, kind string, parse func(string) (T, error), usage string,
) {
	define(flags, target, name, kind, "", func(text string) ([]T, error) {
		more, err := parseList(text, parse)
		return append(*target, more...), err
	}, usage)
}

func parseList[T any](text string, parse func(string) (T, error)) (items []T, err error) {
	for part := range strings.SplitSeq(text, ",") {
		part = strings.TrimSpace(part)
		if part == "" {
			continue
		}
		item, err := parse(part)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, nil
}

func asIs(text string) (string, error) { return text, nil }

func oneOf(choices ...string) func(string) (string, error) {
	return func(text string) (string, error) {
		text = strings.ToLower(text)
		if !slices.Contains(choices, text) {
			return "", fmt.Errorf("it must be one of %s", strings.Join(choices, ", "))
		}
		return text, nil
	}
}

func between(least, most int) func(string) (int, error) {
	return func(text string) (int, error) {
		n, err := strconv.Atoi(text)
		if err != nil || n < least || n > most {
			return 0, fmt.Errorf("it must be a whole number from %d to %d", least, most)
		}
		return n, nil
	}
}

func positiveDuration(text string) (time.Duration, error) {
	d, err := timeutil.ParseDuration(text)
	if err != nil {
		return 0, err
	}
	if d < time.Millisecond {
		return 0, errors.New("it must be 1ms or longer")
	}
	return d, nil
}

func retrySchedule(text string) ([]time.Duration, error) {
	if strings.EqualFold(strings.TrimSpace(text), "none") {
		return nil, nil
	}
	waits, err := parseList(text, timeutil.ParseDuration)
	if err != nil {
		return nil, err
	}
	if len(waits) == 0 {
		return nil, errors.New("it must be a list of waits such as 5s,1m,1h, or none")
	}
	return waits, nil
}

// addressRange reads a CIDR range, or a single address.
func addressRange(text string) (netip.Prefix, error) {
	if addr, err := netip.ParseAddr(text); err == nil {
		return netip.PrefixFrom(addr.Unmap(), addr.Unmap().BitLen()), nil
	}
	prefix, err := netip.ParsePrefix(text)
	if err != nil {
		return prefix, fmt.Errorf("%q is not a CIDR range such as 127.0.0.0/8 or 10.1.0.0/16", text)
	}
	return prefix, nil
}

func offerChoices(cmd *cobra.Command, flag string, choices ...string) {
	complete := cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)
	_ = cmd.RegisterFlagCompletionFunc(flag, complete) // it fails only for an unknown flag
}

// secretFlag marks a flag whose value may hold a secret.
const secretFlag = "krawl_private"

// withoutSecretValue rewords pflag's error about a secret flag, which quotes the value.
func withoutSecretValue(err error) error {
	if bad, ok := errors.AsType[*pflag.InvalidValueError](err); ok && bad.GetFlag().Annotations[secretFlag] != nil {
		return fmt.Errorf("--%s: %w", bad.GetFlag().Name, bad.Unwrap())
	}
	return err
}
