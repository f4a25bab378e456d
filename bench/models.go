//go:build unix

package main

import (
	"context"
	"fmt"
	"path/filepath"
	"time"

	"krawl/client"
	"krawl/internal/testutil/dataset"
	"krawl/internal/testutil/realmodels"
	"krawl/internal/testutil/rig"
)

// benchModels measures a server with its local models on: as it indexes a real folder and answers
// questions about it, and after a restart, as it only delivers events.
func benchModels(h *harness) error {
	if *dataFlag == "" {
		printRow("The local models", "not measured: give the data folder with `-data`")
		return nil
	}
	flags, err := realmodels.Flags()
	if err != nil {
		return err
	}
	db := h.newDatabase()
	for _, name := range []string{"cnil-fr", "civicactions"} {
		if err := h.embedAndAsk(db, name, flags); err != nil {
			return err
		}
	}

	server, err := h.serveFolder(db, filepath.Join(*dataFlag, "asked", "civicactions", "docs"), flags...)
	if err != nil {
		return err
	}
	e, err := registerEndpoint(server, h.receiver.URL)
	if err != nil {
		return err
	}
	return h.printThroughput("10,000 events after a restart", server, 10_000, e.ping)
}

func (h *harness) embedAndAsk(db, name string, flags []string) error {
	dir := filepath.Join(*dataFlag, "asked", name)
	questions, err := dataset.Lines[struct{ Question string }](filepath.Join(dir, "questions.jsonl"))
	if err != nil {
		return err
	}
	began := time.Now()
	server, err := h.serveFolder(db, filepath.Join(dir, "docs"), flags...)
	if err != nil {
		return err
	}
	defer server.Kill()
	if err := server.Embedded(context.Background()); err != nil {
		return err
	}
	indexed := server.Usage()
	printRow("Embedding "+name, "%.1f s, %.1f s of CPU; peak memory %.0f MiB",
		time.Since(began).Seconds(), indexed.CPU.Seconds(), indexed.PeakMiB)

	err = flood(len(questions), func(i int) error {
		_, err := server.Research(client.Request{Query: questions[i].Question})
		if rig.ErrorCode(err) == rig.NoEvidence {
			return nil
		}
		return err
	})
	if err != nil {
		return err
	}
	asked := server.Usage()
	printRow(fmt.Sprintf("%d questions at once", len(questions)), "%s of CPU each; peak memory %.0f MiB",
		millis((asked.CPU-indexed.CPU)/time.Duration(len(questions))), asked.PeakMiB)
	return nil
}
