// A receiver of Krawl's webhooks: it verifies, deduplicates and answers at once.
//
//	KRAWL_WEBHOOK_SECRET=whsec_... PORT=9000 go run ./examples/go
package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"sync"
	"time"

	"krawl/webhook"
)

func main() {
	secret := os.Getenv("KRAWL_WEBHOOK_SECRET")
	if secret == "" {
		log.Fatal("set KRAWL_WEBHOOK_SECRET to the endpoint's secret")
	}
	// In production, let a table with a unique event_id be both of these.
	var seen sync.Map
	work := make(chan webhook.Event, 1000)
	go func() {
		for event := range work {
			fmt.Println(event.Type, event.EventID) // slow work belongs here, after the answer
		}
	}()

	http.HandleFunc("POST /", func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, 1<<20))
		if err != nil || webhook.Verify(body, r.Header.Get(webhook.SignatureHeader), secret, time.Now()) != nil {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		var event webhook.Event
		if err := json.Unmarshal(body, &event); err != nil {
			w.WriteHeader(http.StatusBadRequest)
			return
		}
		if _, again := seen.LoadOrStore(event.EventID, true); !again {
			work <- event
		}
		w.WriteHeader(http.StatusNoContent)
	})

	listener, err := net.Listen("tcp", "127.0.0.1:"+cmp.Or(os.Getenv("PORT"), "9000"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("listening on http://%s\n", listener.Addr())
	log.Fatal((&http.Server{ReadTimeout: 10 * time.Second}).Serve(listener))
}
