package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"krawl/client"
	"krawl/internal/store"
)

// remote is a running server, as commands call it.
type remote struct {
	world    World
	url, key string
	asJSON   bool
}

func (r *remote) declare(f *pflag.FlagSet) {
	f.StringVar(&r.url, "server", "http://127.0.0.1:8080", "the server's URL")
	f.StringVar(&r.key, "api-key", "", "the server's API key, if it has one")
}

func (r *remote) client() *client.Client {
	c := client.New(r.url, r.key)
	c.Retries = 3
	return c
}

// call sends in, if it is not nil, and decodes the answer into out.
func (r *remote) call(ctx context.Context, method, path string, in, out any) error {
	return advise(r.client().Do(ctx, method, path, in, out))
}

// advise adds the remedy that a command has for a client's error.
func advise(err error) error {
	refused, _ := errors.AsType[*client.Error](err)
	switch {
	case errors.Is(err, context.Canceled):
		return errors.New("interrupted")
	case errors.As(err, new(*url.Error)):
		return fmt.Errorf("cannot reach the server; start it with krawl serve, or name it with --server: %w", err)
	case refused != nil && refused.Status == http.StatusUnauthorized:
		return errors.New("the server wants an API key; give a valid one with --api-key or KRAWL_API_KEY")
	}
	return err
}

// tell makes a call, and prints its answer: the server's own JSON for scripts, or
// what describe writes for people.
func tell[T any](ctx context.Context, r *remote, method, path string, in any, describe func(T) error) (answer T, err error) {
	raw := json.RawMessage("{}")
	if err := r.call(ctx, method, path, in, &raw); err != nil {
		return answer, err
	}
	if err := json.Unmarshal(raw, &answer); err != nil {
		return answer, fmt.Errorf("the answer is not a Krawl server's: %w", err)
	}
	if r.asJSON {
		return answer, printJSON(r.world.Stdout, raw)
	}
	return answer, describe(answer)
}

// collection is one kind of thing on a server, and the commands that act on one by its id.
type collection struct {
	*remote
	name, path string
}

const exampleID = "0194696e-3c40-7a51-9f0e-5d1c2b7a8e01"

// command returns the collection's own command, which lists unless told otherwise.
func (c collection) command(short string, list *cobra.Command, others ...*cobra.Command) *cobra.Command {
	cmd := group(c.name, short, append([]*cobra.Command{list}, others...)...)
	cmd.RunE = list.RunE
	cmd.Flags().AddFlagSet(list.Flags())
	c.declare(cmd.PersistentFlags())
	cmd.PersistentFlags().BoolVar(&c.asJSON, "json", false, "print the server's answer as JSON")
	ignoreEnvironment(cmd.PersistentFlags(), "json")
	return cmd
}

// byID returns a command that takes one id, and gives run its path.
func (c collection) byID(name, short string, run func(ctx context.Context, path string) error) *cobra.Command {
	return &cobra.Command{
		Use: name + " ID", Short: short, Example: fmt.Sprintf("  krawl %s %s %s", c.name, name, exampleID),
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 || strings.Trim(args[0], ". ") == "" {
				return fmt.Errorf("%s needs one id; krawl %s lists them", cmd.CommandPath(), c.name)
			}
			return nil
		},
		ValidArgsFunction: c.complete,
		RunE: func(cmd *cobra.Command, args []string) error {
			return run(cmd.Context(), c.path+"/"+url.PathEscape(strings.ToLower(strings.TrimSpace(args[0]))))
		},
	}
}

// complete offers a shell the newest ids.
func (c collection) complete(cmd *cobra.Command, args []string, _ string) (ids []cobra.Completion, _ cobra.ShellCompDirective) {
	var page store.Page[struct{ ID, Query, Event string }]
	if len(args) == 0 && applyEnvironment(cmd.Flags(), c.world.Getenv) == nil {
		server := c.client()
		server.Retries = 0
		_ = server.Do(cmd.Context(), http.MethodGet, c.path, nil, &page) // with no server there is nothing to offer
	}
	for _, item := range page.Items {
		ids = append(ids, cobra.CompletionWithDesc(item.ID, cell(cmp.Or(item.Query, item.Event))))
	}
	return ids, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}

// listing prints a page of a list as a table, whose first column is the id.
type listing[T any] struct {
	header, empty string
	cells         func(T) []any
	filters       url.Values
}

// declare gives a command the flags that pick a page.
func (l *listing[T]) declare(cmd *cobra.Command) {
	l.filters = url.Values{}
	l.filter(cmd, "limit", "number", "how many to list: 50 by default, up to 200")
	l.filter(cmd, "before", "id", "only those older than this one")
}

// filter adds a flag that becomes the query parameter of its name.
func (l *listing[T]) filter(cmd *cobra.Command, flag, kind, usage string, choices ...string) {
	if len(choices) > 0 {
		usage += ": " + strings.Join(choices, ", ")
	}
	cmd.Flags().Var(&value{kind: kind, set: func(text string) error {
		l.filters.Set(strings.ReplaceAll(flag, "-", "_"), strings.ToLower(text))
		return nil
	}}, flag, usage)
	ignoreEnvironment(cmd.Flags(), flag)
	offerChoices(cmd, flag, choices...)
}

func offerChoices(cmd *cobra.Command, flag string, choices ...string) {
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)) // the flag is there
}

// command returns the command that lists a collection.
func (l *listing[T]) command(c collection, example string) *cobra.Command {
	cmd := &cobra.Command{
		Use: "list", Short: "List them, newest first", Example: "  krawl " + c.name + " list " + example, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return l.print(cmd.Context(), c.remote, c.path) },
	}
	l.declare(cmd)
	return cmd
}

func (l *listing[T]) print(ctx context.Context, r *remote, path string) error {
	_, err := tell(ctx, r, http.MethodGet, path+"?"+l.filters.Encode(), nil, func(page store.Page[T]) error {
		err := show(r.world.Stdout, false, page.Items, l.header, l.cells)
		if n := len(page.Items); n == 0 {
			fmt.Fprintln(r.world.Stderr, l.empty)
		} else if page.HasMore {
			fmt.Fprintf(r.world.Stderr, "These are the first %d. For more, add --before %s\n", n, l.cells(page.Items[n-1])[0])
		}
		return err
	})
	return err
}
