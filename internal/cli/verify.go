package cli

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"os"

	"krawl/internal/platform/textutil"
	"krawl/internal/service/export"

	"github.com/spf13/cobra"
)

func verifyCommand(env Env) *cobra.Command {
	return &cobra.Command{
		Use:   "verify FILE",
		Short: "Check every quote of an exported result, with no server",
		Long: "Check that every quote of an exported result stands in its source's text, " +
			"and that each text has its hash.\n" +
			"FILE is the zip, or the folder that it was unpacked to. It exits with 1 if anything fails.",
		Example: "  krawl verify report.zip",
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			verdict, err := verifyExport(args[0])
			if err != nil {
				return fmt.Errorf("%s: %w", args[0], err)
			}
			return printVerdict(env.Stdout, verdict)
		},
	}
}

func verifyExport(path string) (export.Verdict, error) {
	info, err := os.Stat(path)
	if err != nil {
		return export.Verdict{}, errors.Unwrap(err)
	}
	if info.IsDir() {
		return export.Verify(os.DirFS(path))
	}
	archive, err := zip.OpenReader(path)
	if err != nil {
		return export.Verdict{}, fmt.Errorf("it does not open as a zip file; get one with krawl tasks export: %w", err)
	}
	defer archive.Close()
	return export.Verify(archive)
}

func printVerdict(w io.Writer, verdict export.Verdict) error {
	for _, fault := range verdict.Faults {
		fmt.Fprintln(w, forTerminal(fault))
	}
	if len(verdict.Faults) > 0 {
		return errors.New("the export does not verify")
	}
	fmt.Fprintf(w, "Verified: %s, with %s from %s.\n", textutil.Count(verdict.Claims, "claim"),
		textutil.Count(verdict.Quotes, "quote"), textutil.Count(verdict.Sources, "source"))
	if verdict.Reworded > 0 {
		fmt.Fprintf(
			w,
			"An LLM worded %d of the claims. Their numbers and names are in their quotes; read those for the rest.\n",
			verdict.Reworded,
		)
	}
	return nil
}
