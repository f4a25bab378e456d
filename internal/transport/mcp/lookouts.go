package mcp

import (
	"cmp"
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"krawl/internal/platform/apierr"
	"krawl/internal/platform/store"
	"krawl/internal/service/lookout"
	"krawl/internal/service/watchlist"
)

const (
	defaultPageSize = 20
	maxPageSize     = 200
)

func (s *server) addLookoutTools() {
	addTool(s, sdk.Tool{
		Name:        "create_lookout",
		Title:       "Create a lookout",
		Annotations: nonDestructive,
		Description: "Watch pages, or a standing question, on a schedule. " +
			"Its first run starts at once and is the baseline; later runs record which facts changed.",
	}, s.createLookout)

	addTool(s, sdk.Tool{
		Name:        "list_lookouts",
		Title:       "List lookouts",
		Annotations: readOnly,
		Description: "List the lookouts, newest first, with their schedules, health and last changes.",
	}, s.listLookouts)

	addTool(s, sdk.Tool{
		Name:        "get_changes",
		Title:       "Get a lookout's changes",
		Annotations: readOnly,
		Description: "List the runs of a lookout that found changes, newest first, " +
			"each with its first changes as old and new quotes.",
	}, s.getChanges)

	addTool(s, sdk.Tool{
		Name:        "preview_lookout",
		Title:       "Preview a lookout",
		Annotations: readOnly,
		Description: "Read a lookout's pages now, and list the lines that it would watch. " +
			"Use it to try selectors before create_lookout. Nothing is stored.",
	}, s.previewLookout)

	addTool(s, sdk.Tool{
		Name:        "get_values",
		Title:       "Get a lookout's values",
		Annotations: readOnly,
		Description: "Give the history of each price or other amount that has changed on a lookout's pages.",
	}, s.getValues)

	addTool(s, sdk.Tool{
		Name:        "import_lookouts",
		Title:       "Import lookouts",
		Annotations: nonDestructive,
		Description: "Make lookouts from the text of a list of URLs, CSV, OPML, urlwatch's YAML or Krawl's export. " +
			"Those that exist are skipped.",
	}, s.importLookouts)
}

func (s *server) previewLookout(ctx context.Context, c call, in lookout.Spec) (lookout.Preview, error) {
	return s.Lookouts.Preview(ctx, c.account, in)
}

type lookoutArguments struct {
	LookoutID string `json:"lookout_id" doc:"From create_lookout or list_lookouts."`
}

type valueList struct {
	Items []lookout.Series `json:"items"`
}

func (s *server) getValues(ctx context.Context, c call, in lookoutArguments) (valueList, error) {
	all, err := s.Lookouts.Values(ctx, c.account, in.LookoutID)
	return valueList{Items: all}, err
}

type importArguments struct {
	Text string `json:"text" doc:"The file's content."`
}

func (s *server) importLookouts(ctx context.Context, c call, in importArguments) (lookout.Imported, error) {
	return watchlist.Import(ctx, s.Lookouts, c.account, []byte(in.Text))
}

func (s *server) createLookout(ctx context.Context, c call, in lookout.Spec) (lookout.Saved, error) {
	return s.Lookouts.Create(ctx, c.account, in)
}

type pageArguments struct {
	Limit  int    `json:"limit,omitempty" doc:"How many to return: 20 by default, up to 200."`
	Before string `json:"before,omitempty" doc:"Only those older than the one with this id."`
}

func (p pageArguments) paging() (store.Paging, error) {
	if p.Limit < 0 || p.Limit > maxPageSize {
		return store.Paging{}, apierr.Invalid("limit", "it must be from 1 to %d", maxPageSize)
	}
	return store.Paging{Limit: cmp.Or(p.Limit, defaultPageSize), Before: p.Before}, nil
}

type listLookoutsArguments struct {
	Text   string `json:"q,omitempty" doc:"Only those with all these words in their name, query, tags or urls."`
	Tag    string `json:"tag,omitempty" doc:"Only those with this tag."`
	Health string `json:"health,omitempty" enum:"ok,warning,failing" doc:"Only those with this health."`
	pageArguments
}

func (s *server) listLookouts(
	ctx context.Context, c call, in listLookoutsArguments,
) (store.Page[lookout.Lookout], error) {
	paging, err := in.paging()
	if err != nil {
		return store.Page[lookout.Lookout]{}, err
	}
	return s.Lookouts.List(ctx, c.account, lookout.Filter{Text: in.Text, Tag: in.Tag, Health: in.Health}, paging)
}

type getChangesArguments struct {
	LookoutID string `json:"lookout_id" doc:"From create_lookout or list_lookouts."`
	pageArguments
}

func (s *server) getChanges(
	ctx context.Context, c call, in getChangesArguments,
) (store.Page[lookout.RunWithChanges], error) {
	paging, err := in.paging()
	if err != nil {
		return store.Page[lookout.RunWithChanges]{}, err
	}
	return s.Lookouts.History(ctx, c.account, in.LookoutID, paging)
}
