package cli

import (
	"cmp"
	"errors"
	"reflect"
	"strings"

	"github.com/spf13/cobra"

	"krawl/internal/engine/condition"
	"krawl/internal/engine/research"
	"krawl/internal/platform/fields"
	"krawl/internal/service/lookout"
)

// declareField declares the flag of a request's field, with its name, help and choices. The server validates it.
// owner returns the struct that has the field, and is called only if the flag is given.
func declareField(cmd *cobra.Command, field fields.Field, owner func() any) {
	name := strings.ReplaceAll(field.Name, "_", "-")
	kind := "string"
	if field.Type.Kind() == reflect.Pointer {
		kind = "number"
	}
	flag := &funcFlag{
		kind: cmp.Or(strings.Join(field.Choices, "|"), kind),
		set:  func(text string) error { return field.Set(owner(), text) },
	}
	help := strings.TrimSuffix(field.Help, ".")
	if field.IsList() {
		help += ". Give the flag once for each"
	}
	cmd.Flags().Var(flag, name, help)
	if len(field.Choices) > 0 {
		offerChoices(cmd, name, field.Choices...)
	}
}

// orNew returns what a pointer leads to, which it makes if there is nothing yet.
func orNew[T any](pointer **T) *T {
	*pointer = cmp.Or(*pointer, new(T))
	return *pointer
}

// declareReading declares the flags of a request's read.
func declareReading(cmd *cobra.Command, read **research.Reading) {
	for _, field := range fields.Of[research.Reading]() {
		if field.Name != "headers" {
			declareField(cmd, field, func() any { return orNew(read) })
			ignoreEnvironment(cmd.Flags(), strings.ReplaceAll(field.Name, "_", "-"))
		}
	}
	header := &funcFlag{kind: "header", set: func(line string) error { return orNew(read).AddHeader(line) }}
	cmd.Flags().Var(header, "header", `a header for the URLs' site, such as "Cookie: id=1". Give the flag once for each`)
	cmd.Flags().Lookup("header").Annotations = map[string][]string{flagOnly: {}, secretFlag: {}}
}

func declareLookoutOptions(cmd *cobra.Command, options *lookout.Options) {
	for _, field := range fields.Of[lookout.Options]() {
		switch field.Name {
		case "active": // the commands pause and resume set it
		case "when":
			for _, test := range fields.Of[condition.When]() {
				declareField(cmd, test, func() any { return orNew(&options.When) })
			}
		case "destinations":
			declareDestinations(cmd, &options.Destinations)
		default:
			declareField(cmd, field, func() any { return options })
		}
	}
}

func declareDestinations(cmd *cobra.Command, destinations *[]lookout.Destination) {
	to := &funcFlag{kind: "[format=]url", set: func(text string) error {
		d := lookout.Destination{URL: text}
		if format, url, found := strings.Cut(text, "="); found && !strings.Contains(format, ":") {
			d = lookout.Destination{URL: url, Format: lookout.DestinationFormat(format)}
		}
		*destinations = append(*destinations, d)
		return nil
	}}
	digest := &funcFlag{kind: "schedule", set: func(text string) error {
		if len(*destinations) == 0 {
			return errors.New("it must come after the --to that it is for")
		}
		(*destinations)[len(*destinations)-1].Digest = text
		return nil
	}}
	cmd.Flags().Var(to, "to", "a destination, such as mailto:ann@example.com or teams=URL. Give the flag once for each")
	cmd.Flags().Var(digest, "digest", `makes the --to before it a digest, such as "daily at 8am"`)
}
