package cli

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"krawl/internal/engine/condition"
	"krawl/internal/engine/research"
	"krawl/internal/platform/fields"
	"krawl/internal/service/delivery"
	"krawl/internal/service/lookout"
	"krawl/internal/service/run"
)

var update = flag.Bool("update", false, "write the generated pages of docs/reference")

const generatedMark = "<!-- The rest is written by: go test ./internal/cli -update -->\n"

func TestTheReferenceIsMadeFromTheCode(t *testing.T) {
	for name, generated := range map[string]string{
		"settings": settingsTable(),
		"commands": "\n| Command | Does |\n|---|---|\n" + commandRows(rootCommand(Env{})),
		"fields":   fieldTables(t),
		"routes":   routesTable(t),
	} {
		path := "../../docs/reference/" + name + ".md"
		stored, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		introduction, _, _ := strings.Cut(string(stored), generatedMark)
		page := introduction + generatedMark + generated
		if *update {
			err = os.WriteFile(path, []byte(page), 0o644)
		} else if page != string(stored) {
			t.Errorf("%s is out of date; run go test ./internal/cli -update", path)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

func settingsTable() string {
	table := "\n| Flag | Default | Meaning |\n|---|---|---|\n"
	serveCommand(Env{}).Flags().VisitAll(func(f *pflag.Flag) {
		fallback := f.DefValue
		if fallback != "" {
			fallback = "`" + fallback + "`"
		}
		table += fmt.Sprintf("| `--%s` | %s | %s |\n", f.Name, fallback, f.Usage)
	})
	return table
}

func commandRows(parent *cobra.Command) string {
	var rows strings.Builder
	for _, cmd := range parent.Commands() {
		if cmd.Name() == "help" || cmd.Name() == "completion" {
			continue
		}
		fmt.Fprintf(&rows, "| `%s %s` | %s |\n", parent.CommandPath(), cmd.Use, cmd.Short)
		rows.WriteString(commandRows(cmd))
	}
	return rows.String()
}

func fieldTables(t *testing.T) string {
	var tables strings.Builder
	for _, section := range []struct {
		heading string
		fields  []fields.Field
	}{
		{"A question", fields.Of[run.TaskRequest]()},
		{"A lookout", fields.Of[lookout.Options]()},
		{"`source_policy`", fields.Of[research.Policy]()},
		{"`read`", fields.Of[research.Reading]()},
		{"`when`", fields.Of[condition.When]()},
		{"A destination", fields.Of[lookout.Destination]()},
		{"An endpoint", fields.Of[delivery.Registration]()},
	} {
		fmt.Fprintf(&tables, "\n## %s\n\n| Field | Meaning |\n|---|---|\n", section.heading)
		for _, field := range section.fields {
			if field.Help == "" {
				t.Errorf("%s has no doc tag", field.Name)
			}
			meaning := strings.NewReplacer("*", `\*`, "$", `\$`).Replace(field.Help)
			if len(field.Choices) > 0 {
				meaning += " One of `" + strings.Join(field.Choices, "`, `") + "`."
			}
			fmt.Fprintf(&tables, "| `%s` | %s |\n", field.Name, meaning)
		}
	}
	return tables.String()
}

type documentedOperation struct {
	Summary    string
	Parameters []struct{ Name, In string }
}

// routesTable reads the committed OpenAPI document, which another test holds equal to the server's.
func routesTable(t *testing.T) string {
	var document struct {
		Paths map[string]map[string]documentedOperation
	}
	data, err := os.ReadFile("../../clients/openapi.json")
	if err == nil {
		err = json.Unmarshal(data, &document)
	}
	if err != nil {
		t.Fatal(err)
	}
	var table strings.Builder
	table.WriteString("\n| Route | Does | Query |\n|---|---|---|\n")
	for _, path := range slices.Sorted(maps.Keys(document.Paths)) {
		for _, method := range []string{"get", "post", "put", "patch", "delete"} {
			if operation, ok := document.Paths[path][method]; ok {
				fmt.Fprintf(&table, "| `%s %s` | %s | %s |\n",
					strings.ToUpper(method), path, operation.Summary, operation.ownParameters())
			}
		}
	}
	return table.String()
}

// ownParameters leaves out those of paging.
func (o documentedOperation) ownParameters() string {
	var names []string
	for _, p := range o.Parameters {
		if p.In == "query" && !slices.Contains([]string{"limit", "offset", "before"}, p.Name) {
			names = append(names, "`"+p.Name+"`")
		}
	}
	return strings.Join(names, ", ")
}
