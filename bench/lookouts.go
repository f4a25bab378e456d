//go:build unix

package main

import (
	"fmt"

	"krawl/internal/lookout"
)

func lookouts(b *bench) error {
	const n = 10_000
	server, err := b.serve(b.newDatabase())
	if err != nil {
		return err
	}
	err = flood(n, func(i int) error {
		var spec lookout.Spec
		spec.Query, spec.WebhookURL = fmt.Sprintf("Who built the %s windmill?", places[i%len(places)]), b.receiver.URL
		spec.Mode, spec.Depth = "quick", new(1)
		return server.Call("POST /lookouts", spec, nil)
	})
	if err != nil {
		return err
	}
	// Each baseline run sends started and completed.
	if _, err := b.receiver.await(2 * n); err != nil {
		return err
	}
	rest("Idle, with 10,000 lookouts", server)
	return nil
}
