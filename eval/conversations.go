package main

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	"krawl/client"
	"krawl/internal/testutil/dataset"
	"krawl/internal/testutil/rig"
)

// conversationsJSON has conversations whose last turn asks what the question of that id in asked does.
//
//go:embed conversations.jsonl
var conversationsJSON []byte

type conversation struct {
	ID    string
	Turns []string
}

// subjectDistance is how many conversations on, in the same folder, the one is that a new subject comes after.
const subjectDistance = 5

// measureConversations asks each question in three ways: spelled out, as a follow-up, and after another subject.
func measureConversations(h *harness) ([]figure, error) {
	var all []conversation
	for line := range bytes.Lines(conversationsJSON) {
		var c conversation
		if err := json.Unmarshal(line, &c); err != nil {
			return nil, err
		}
		all = append(all, c)
	}
	folders, err := os.ReadDir(h.dataPath("asked"))
	if err != nil {
		return nil, err
	}
	var scores [3]askedScore
	for _, folder := range folders {
		own := slices.DeleteFunc(slices.Clone(all), func(c conversation) bool {
			return !strings.HasPrefix(c.ID, folder.Name()+"-")
		})
		if err := converse(h, folder.Name(), own, &scores); err != nil {
			return nil, fmt.Errorf("ask %s: %w", folder.Name(), err)
		}
	}
	var figures []figure
	for i, way := range []string{"spelled out", "as a follow-up", "after another subject"} {
		for _, f := range scores[i].figures()[:2] {
			f.name = way + ": " + f.name
			figures = append(figures, f)
		}
	}
	return figures, nil
}

func converse(h *harness, folder string, conversations []conversation, scores *[3]askedScore) error {
	questions, err := dataset.Lines[askedQuestion](h.dataPath("asked", folder, "questions.jsonl"))
	if err != nil {
		return err
	}
	server, err := h.serve(h.dataPath("asked", folder, "docs"), withModels)
	if err != nil {
		return err
	}
	defer server.Kill()

	var asked []askedQuestion
	var ways [3][][]string
	for i, c := range conversations {
		at := slices.IndexFunc(questions, func(q askedQuestion) bool { return q.ID == c.ID })
		if at < 0 || h.stepWithModels > 1 && i%3 != 0 {
			continue
		}
		other := conversations[(i+subjectDistance)%len(conversations)]
		asked = append(asked, questions[at])
		ways[0] = append(ways[0], []string{questions[at].Question})
		ways[1] = append(ways[1], c.Turns)
		ways[2] = append(ways[2], []string{other.Turns[0], questions[at].Question})
	}
	for i, way := range ways {
		results, err := mapConcurrently(way, func(turns []string) (client.Result, error) {
			return askInTurn(server, turns)
		})
		if err != nil {
			return err
		}
		scores[i].add(asked, results)
	}
	return nil
}

// askInTurn returns the result of the last question, which is empty if it ended in no_evidence.
func askInTurn(server *rig.Server, turns []string) (client.Result, error) {
	ctx := context.Background()
	krawl := client.New(server.URL, "")
	task := &client.Task{}
	for _, turn := range turns {
		var err error
		task, err = krawl.Submit(ctx, client.Request{Query: turn, SessionID: task.ID})
		if err == nil {
			task, err = krawl.Wait(ctx, task.ID)
		}
		if err != nil {
			return client.Result{}, err
		}
	}
	if task.Error == rig.NoEvidence {
		return client.Result{}, nil
	}
	result, err := krawl.Result(ctx, task.ResultID)
	if err != nil {
		return client.Result{}, err
	}
	return *result, nil
}
