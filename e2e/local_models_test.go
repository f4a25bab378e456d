package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"krawl/internal/testutil/localhub"
)

// useTinyModels turns the local models on, with tiny ones that are still to be downloaded from the hub that it returns.
func (s *server) useTinyModels() *localhub.Hub {
	modelHub, catalogue := localhub.StartTiny(s.t)
	s.catalogue = catalogue
	s.env = map[string]string{
		"KRAWL_MODELS":     "", // the default
		"KRAWL_MODELS_DIR": filepath.Join(s.t.TempDir(), "models"),
		"HF_ENDPOINT":      modelHub.URL,
	}
	return modelHub
}

func (s *server) modelsMetric(state string) float64 {
	return s.metric(`models{state="` + state + `"}`)
}

// modelsList returns the output of `krawl models list`, with the columns' padding removed.
func (s *server) modelsList() string {
	return strings.Join(strings.Fields(s.cliOutput("models", "list")), " ")
}

func refuseDownloads(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
	w.WriteHeader(http.StatusForbidden)
}

func TestFirstStartServesWhileItDownloadsTheEnglishModels(t *testing.T) {
	t.Parallel()
	s := newServer(t, localFlags...)
	modelHub := s.useTinyModels()
	released := make(chan struct{})
	modelHub.Intercept(func(w http.ResponseWriter, r *http.Request, serve http.Handler) {
		select {
		case <-released:
			serve.ServeHTTP(w, r)
		case <-r.Context().Done():
		}
	})
	s.start()
	waitUntil(t, "the dashboard shows the download", func() bool {
		return strings.Contains(s.get("/").body, "Downloading the model")
	})
	waitUntil(t, "a download is under way", func() bool { return s.modelsMetric("downloading") >= 1 })
	waiting := s.submitQuestion()

	close(released)
	result := s.waitForResult(waiting.ID)
	assertEqual(t, "failures", len(result.Failures), 0)
	s.assertCitations(result)
	waitUntil(t, "the English models are ready", func() bool { return s.modelsMetric("ready") == 3 })
	assertEqual(t, "missing models", s.modelsMetric("missing"), 2)

	requests := len(modelHub.Requests())
	s.restart()
	s.research(taskRequest{Query: question})
	assertEqual(t, "requests to the hub after a restart", len(modelHub.Requests()), requests)
}

func TestWithoutTheHubARunGoesOnByWordsAndSaysSo(t *testing.T) {
	t.Parallel()
	s := newServer(t, localFlags...)
	modelHub := s.useTinyModels()
	modelHub.Intercept(refuseDownloads)
	s.start("--models-url", strings.Replace(modelHub.URL, "//", "//alice:hunter2@", 1))

	result := s.research(taskRequest{Query: question})
	assertContains(t, result.Markdown, "47 metres")
	if len(result.Failures) == 0 {
		t.Fatal("the result has no failure")
	}
	assertEqual(t, "its tool", result.Failures[0].Tool, "models")
	assertContains(t, result.Failures[0].Error, "could not be downloaded: the hub answered 403")
	waitUntil(t, "every download has failed", func() bool { return s.modelsMetric("failed") == 3 })
	assertEqual(t, "warnings in the log", strings.Count(s.stderr.String(), "a model could not be downloaded"), 1)
	assertNotContains(t, s.allOutput(), "hunter2")
}

func TestResearchCommandDownloadsOnlyWhatItNeeds(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	s.useTinyModels()
	c := s.runCLIExpecting(0, "research", question, "--docs", s.docs)
	assertContains(t, c.stderr.String(), "downloading a model")
	assertNotContains(t, c.stdout.String(), "download")
	mustMatch(t, s.modelsList(), `other languages \S+ \S+ missing .* other languages \S+ \S+ missing`)
}

func TestPulledModelsServeAMachineWithNoNetwork(t *testing.T) {
	t.Parallel()
	s := newServer(t, localFlags...)
	modelHub := s.useTinyModels()
	assertContains(t, s.modelsList(), "NAME USE SIZE STATE LICENCE", "embedding, English", "missing MIT")
	assertContains(t, s.cliOutput("models", "pull"), "All 5 models are ready")
	assertEqual(t, "ready models", strings.Count(s.modelsList(), " ready "), 5)

	copied := filepath.Join(t.TempDir(), "copy")
	must(t, os.CopyFS(copied, os.DirFS(s.env["KRAWL_MODELS_DIR"])))
	requests := len(modelHub.Requests())
	s.start("--models-dir", copied)
	assertEqual(t, "failures", len(s.research(taskRequest{Query: question}).Failures), 0)
	assertEqual(t, "requests to the hub", len(modelHub.Requests()), requests)
}

func TestDoctorTellsTheStateOfTheLocalModels(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	modelHub := s.useTinyModels()
	assertContains(t, s.doctor(0, "--models", "off"), "ok models they are off")
	assertContains(t, s.doctor(0), "ok models 0 of 5 are ready", "will be downloaded")
	dir := s.env["KRAWL_MODELS_DIR"]
	_, err := os.Stat(dir)
	assertTrue(t, "doctor creates no folder", os.IsNotExist(err))

	modelHub.Intercept(refuseDownloads)
	assertContains(t, s.doctor(1), "FIX models", "the hub answered 403", "--models off")
	assertContains(t, s.cliError("models", "pull"), "downloading all-MiniLM-L6-v2: the hub answered 403")

	modelHub.Intercept(nil)
	s.cliOutput("models", "pull")
	assertContains(t, s.doctor(0), "ok models 5 of 5 are ready")

	modelHub.Intercept(refuseDownloads)
	writeFile(t, filepath.Join(s.catalogue[4].Dir(dir), "config.json"), "{}")
	assertContains(t, s.doctor(0), "ok models 4 of 5 are ready", "is damaged", "go by words")
	writeFile(t, filepath.Join(s.catalogue[0].Dir(dir), "config.json"), "{}")
	assertContains(t, s.doctor(1), "all-MiniLM-L6-v2 is damaged")
}

func TestBadSettingsOfTheLocalModelsAreRefused(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	s.useTinyModels()
	assertContains(t, s.startError("--models", "on"), "--models", "auto, off")
	refusal := s.startError("--models-url", "alice:hunter2@hub.example")
	assertContains(t, refusal, "--models-url", "http or https URL")

	s.env["HF_ENDPOINT"] = "alice:hunter2@hub.example"
	refusal += s.startError()
	assertContains(t, refusal, "HF_ENDPOINT")
	assertNotContains(t, refusal, "hunter2")
}
