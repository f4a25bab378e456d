//go:build unix

package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"krawl/client"
	"krawl/webhook"
)

// check returns what was done, or the ways in which a promise was broken.
func (w *faultWork) check() (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	defer cancel()
	if err := w.checkFiles(ctx); err != nil {
		return "", err
	}
	// Retries and digests take some seconds more.
	for {
		outcome, faults := w.checkInbox()
		if len(faults) == 0 {
			return outcome, nil
		}
		if ctx.Err() != nil {
			return "", fmt.Errorf("%d faults, such as: %w", len(faults), errors.Join(faults[:min(len(faults), 10)]...))
		}
		time.Sleep(2 * time.Second)
	}
}

func (w *faultWork) checkFiles(ctx context.Context) error {
	for n, want := range w.files {
		if want == "" {
			continue
		}
		var file client.File
		var task client.Task
		var result client.Result
		request := client.Request{Query: fmt.Sprintf("What does the buoy b%dx weigh?", n), Sources: []string{"docs:notes"}}
		err := errors.Join(w.call(ctx, "GET "+filePath(n), nil, &file), w.call(ctx, "POST /research/async", request, &task))
		task, waitErr := w.wait(ctx, task.ID)
		if err := errors.Join(err, waitErr, w.call(ctx, "GET /results/"+task.ResultID, nil, &result)); err != nil {
			return err
		}
		if string(file) != want || !strings.Contains(result.Markdown, want) {
			return fmt.Errorf("the upload %q is stored as %q, and found as %q", want, file, result.Claims[0].Text)
		}
	}
	return nil
}

func (w *faultWork) checkInbox() (outcome string, faults []error) {
	in := w.inbox
	in.mu.Lock()
	defer in.mu.Unlock()
	faults = append(faults, in.faults...)
	for _, id := range w.taskIDs {
		if event := in.endings[id]; event.Type != webhook.Completed {
			faults = append(faults, fmt.Errorf("task %s has not completed: %q", id, event.Detail))
		}
	}
	var counts shopCounts
	for i := range w.shops {
		if err := w.checkShop(i, &counts); err != nil {
			faults = append(faults, err)
		}
	}
	if extra := len(in.endings) - len(w.taskIDs) - counts.runs; extra > 0 {
		faults = append(faults, fmt.Errorf("%d tasks or runs ended that nobody was told of", extra))
	}
	const format = "%d tasks, %d checks of which %d failed and said so, %d alerts and %d uploads: " +
		"none lost, none ended twice, and each alert's old value was the last one's new"
	return fmt.Sprintf(format, len(w.taskIDs), counts.runs, counts.failed, counts.alerts, len(w.taskIDs)/100), faults
}

type shopCounts struct{ runs, failed, alerts int }

// checkShop follows a lookout's alerts from the shop's first price to its last.
func (w *faultWork) checkShop(i int, counts *shopCounts) error {
	counts.runs += len(w.shops[i].runIDs)
	told := fmt.Sprint("$", firstPrice(i))
	for _, id := range w.shops[i].runIDs {
		event, hasEnded := w.inbox.endings[id]
		switch {
		case !hasEnded:
			return fmt.Errorf("run %s has no final event", id)
		case event.Type == webhook.Error:
			counts.failed++
		case !event.HasChanges:
		case len(event.Diff.ChangedData) != 1 || event.Diff.ChangedData[0].Old != told:
			return fmt.Errorf("run %s tells %q, after %s", id, event.Diff.Summary, told)
		default:
			counts.alerts++
			told = event.Diff.ChangedData[0].New
			if i%10 == byDigest && w.inbox.digested[id] != 1 {
				return fmt.Errorf("run %s is in %d digests", id, w.inbox.digested[id])
			}
			if (i%10 == byEmail || i%10 == byEmailDigest) && !w.inbox.mailed[told] {
				return fmt.Errorf("no email tells of run %s", id)
			}
		}
	}
	if price := fmt.Sprint("$", w.shops[i].price.Load()); told != price {
		return fmt.Errorf("the last alert told of %s, and the price is %s", told, price)
	}
	return nil
}
