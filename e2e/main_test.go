package e2e

import (
	"flag"
	"fmt"
	"log"
	"os"
	"testing"

	"krawl/internal/testutil/rig"
)

// binaryDir holds the tests' cache folder, and the krawl binary once a test has needed it.
var binaryDir string

// sharedPostgres is the server behind newPostgresDatabase, once a test has needed it.
var sharedPostgres *rig.Postgres

func TestMain(m *testing.M) {
	var err error
	binaryDir, err = os.MkdirTemp("", "krawl-e2e")
	if err != nil {
		log.Fatal(err)
	}
	if err := rig.Isolate(binaryDir); err != nil {
		log.Fatal(err)
	}
	// Most tests wait more than they compute, so more run at once than there are cores. -parallel overrides this.
	if err := flag.Set("test.parallel", "8"); err != nil {
		log.Fatal(err)
	}
	if os.Getenv(postgresVariable) == "" {
		fmt.Printf("Testing on SQLite. For PostgreSQL, set %s=postgres://user:password@localhost/postgres\n",
			postgresVariable)
	}

	m.Run()

	if sharedPostgres != nil {
		sharedPostgres.Remove()
	}
	_ = os.RemoveAll(binaryDir)
}
