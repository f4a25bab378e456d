package mcp

import (
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"krawl/internal/service/lookout"
)

func (s *server) addManagementTools() {
	addTool(s, sdk.Tool{
		Name:        "run_lookout",
		Title:       "Run a lookout now",
		Annotations: nonDestructive,
		Description: "Start a lookout's run now. Give its run_id to get_task to wait for it, then call get_changes.",
	}, s.runLookout)

	addTool(s, sdk.Tool{
		Name:        "pause_lookout",
		Title:       "Pause a lookout",
		Annotations: nonDestructive,
		Description: "Stop a lookout's schedule. It keeps what it knows, and resume_lookout starts it again.",
	}, s.setActive(false))

	addTool(s, sdk.Tool{
		Name:        "resume_lookout",
		Title:       "Resume a lookout",
		Annotations: nonDestructive,
		Description: "Start a paused lookout's schedule again.",
	}, s.setActive(true))

	addTool(s, sdk.Tool{
		Name:        "delete_lookout",
		Title:       "Delete a lookout",
		Annotations: destructive,
		Description: "Delete a lookout and what it knows of its pages. This cannot be undone.",
	}, s.deleteLookout)
}

func (s *server) runLookout(ctx context.Context, c call, in lookoutArguments) (lookout.Started, error) {
	return s.Lookouts.RunNow(ctx, c.account, in.LookoutID)
}

func (s *server) setActive(active bool) func(context.Context, call, lookoutArguments) (lookout.Lookout, error) {
	return func(ctx context.Context, c call, in lookoutArguments) (lookout.Lookout, error) {
		saved, err := s.Lookouts.Update(ctx, c.account, in.LookoutID, lookout.SetActive(active))
		return saved.Lookout, err
	}
}

type deleted struct {
	ID string `json:"deleted"`
}

func (s *server) deleteLookout(ctx context.Context, c call, in lookoutArguments) (deleted, error) {
	return deleted{ID: in.LookoutID}, s.Lookouts.Delete(ctx, c.account, in.LookoutID)
}
