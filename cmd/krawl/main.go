// Command krawl is the Krawl research service and its tools.
package main

import (
	"os"

	"krawl/internal/cli"
)

func main() { os.Exit(cli.Main()) }
