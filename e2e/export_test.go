package e2e

import (
	"archive/zip"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"krawl/client"
)

func TestVerifyNamesTheClaimThatFails(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	r := s.research(taskRequest{Query: question})
	exported := s.cliOutput("tasks", "export", r.TaskID, "--server", s.url)
	assertTrue(t, "both routes give the same", s.get("/results/"+r.ID+"/zip").body == exported)
	s.request("GET /results/"+r.ID+"?format=pdf", nil).wantInvalid("--browser")
	s.stop()
	assertContains(t, s.cliOutput("verify", writeTempFile(t, "report.zip", exported)), "Verified: 1 claim")
	assertContains(t, s.cliError("verify", writeTempFile(t, "report.zip", "No zip.")), "zip")

	archive, err := zip.NewReader(strings.NewReader(exported), int64(len(exported)))
	must(t, err)
	for _, test := range []struct{ file, old, new, want string }{
		{"sources/1.txt", "47", "74", "Claim 1, “" + fact + "”: its quote is not in source 1."},
		{"sources/1.txt", "1893", "1993", "Claim 1, “" + fact + "”: it rests on source 1, which has been altered."},
		{"result.json", `"quote": "The`, `"quote": "A`, "its quote is not in source 1"},
		{"result.json", `"start": `, `"start": -`, "not at the place given"},
		{"result.json", `"source": 1`, `"source": 2`, "cites source 2"},
		{"result.json", `"text": "The Vellmar lighthouse is 47`, `"text": "The Vellmar lighthouse is 74`, "a number"},
		{"report.md", "47", "74", "report.md is not the report"},
	} {
		folder := t.TempDir()
		must(t, os.CopyFS(folder, archive))
		path := filepath.Join(folder, test.file)
		writeFile(t, path, strings.Replace(readFile(t, path), test.old, test.new, 1))
		assertContains(t, s.runCLIExpecting(1, "verify", folder).stdout.String(), test.want)
	}
}

func TestStructuredKeepsItsClaimsThroughQuietRuns(t *testing.T) {
	t.Parallel()
	model := newMockModel(t, modelScript{write: []string{goodClaims}, structure: []string{`{"metres":47}`}})
	s := startServer(t, model.flags()...)
	schema := jsonObject("type", "object", "required", []string{"metres"})
	request := jsonObject("query", question, "output_schema", schema)
	l := testLookout{lookout: decodeBody[lookout](s.request("POST /lookouts", request)), api: s.apiClient}
	for _, id := range []string{l.waitForLatestRun().ResultID, l.runExpecting(noChanges).ID} {
		r := decodeBody[client.Result](s.get("/results/" + id))
		assertEqual(t, "path", r.StructuredBasis[0].Path, "/metres")
		assertEqual(t, "its claim", r.Claims[r.StructuredBasis[0].Claims[0]].Text, rewordedFact)
		assertContains(
			t,
			s.cliOutput("verify", writeTempFile(t, "a.zip", s.get("/results/"+id+"/zip").body)),
			"An LLM worded 1",
		)
	}
}
