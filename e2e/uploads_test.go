package e2e

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"krawl/client"
)

func TestUploadedFileIsFoundReplacedAndDeleted(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	const path = "coast/files/tides/é 1.md"
	s.createCollection("coast")
	s.request("POST /collections", jsonObject("name", "coast")).wantError(http.StatusConflict, "already")
	s.request("POST /collections", jsonObject("name", "notes")).wantError(http.StatusConflict, "already")
	file := decodeBody[client.UploadedFile](s.putFile(path, tideFact).wantStatus(http.StatusCreated))
	assertEqual(t, "sha256", file.SHA256, fmt.Sprintf("%x", sha256.Sum256([]byte(tideFact))))

	first := s.research(taskRequest{Query: tideQuestion})
	assertEqual(t, "url", first.Sources[0].URL, "docs://coast/tides/é 1.md")
	assertEqual(t, "the folder too", s.ask(question, "docs"), fact)
	assertEqual(t, "one collection", s.ask(question, "docs:coast"), "no_evidence")

	s.putFile(path, laterTide).wantStatus(http.StatusOK)
	assertEqual(t, "after a replacement", s.ask(tideQuestion), laterTide)
	s.restart()
	assertEqual(t, "download", s.get("/collections/"+path).body, laterTide)
	listed := decodeBody[client.Collection](s.get("/collections/coast"))
	assertEqual(t, "kind and documents", fmt.Sprint(listed.Kind, listed.Documents), "uploaded1")
	assertEqual(t, "storage", decodeBody[account](s.get("/account")).Usage.Storage, len(laterTide))

	s.delete("/collections/" + path)
	assertEqual(t, "after a deletion", s.ask(tideQuestion), "no_evidence")
	s.assertCitations(first)
	s.delete("/collections/coast")
	s.request("GET /collections/coast/files", nil).wantError(http.StatusNotFound)
	s.clock.advance(2 * time.Minute)
	s.restart()
	waitUntil(t, "the bytes are gone", func() bool { return countRows(t, s.db, "file_chunks") == 0 })
}

func TestBadUploadIsRefusedAndChangesNothing(t *testing.T) {
	t.Parallel()
	s := startServer(t, "--storage-limit", "1kB")
	s.createCollection("coast", "a.md", tideFact)
	for _, path := range []string{"../a.md", "x/../a.md", "%2e%2e/a.md", "x//a.md", `x%5Ca.md`, "a%00.md", "%ff.md", ""} {
		s.putFile("coast/files/"+path, laterTide).wantInvalid("path")
	}
	s.putFile("coast/files/a.png", "PNG").wantInvalid(".md")
	s.putFile("coast/files/a.md", "").wantInvalid("empty")
	s.putFile("coast/files/a.pdf", "%PDF-1.4 and no more").wantInvalid("cut short")
	s.putFile("coast/files/a.md", strings.Repeat("Too much. ", 200)).
		wantError(http.StatusTooManyRequests, "storage limit")
	s.putFile("coast/files/a.md", strings.Repeat("a", 50<<20+1)).wantError(http.StatusRequestEntityTooLarge, "50 MiB")
	s.putFile("notes/files/a.md", laterTide).wantError(http.StatusConflict, "folder")
	s.putFile("other/files/a.md", laterTide).wantError(http.StatusNotFound)
	s.request("POST /collections", jsonObject("name", "a/b")).wantInvalid("name")

	conn, err := net.Dial("tcp", strings.TrimPrefix(s.url, "http://"))
	must(t, err)
	defer conn.Close()
	fmt.Fprintf(conn, "PUT /collections/coast/files/a.md HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\nCut")
	must(t, conn.(*net.TCPConn).CloseWrite())
	answer, _ := io.ReadAll(conn)
	assertContains(t, string(answer), "did not arrive whole")

	assertEqual(t, "the old file", s.get("/collections/coast/files/a.md").body, tideFact)
}

func TestLongTextIsSearchedToItsEnd(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	text := "The log opens.\n\n" + strings.Repeat(strings.Repeat(" ", 1<<20)+"\n\n", 11) + tideFact
	s.createCollection("coast", "log.txt", text)

	r := s.research(taskRequest{Query: tideQuestion})
	assertEqual(t, "url", r.Sources[0].URL, "docs://coast/log.txt")
	assertEqual(t, "failures", len(r.Failures), 0)
	s.assertCitations(r)
	assertEqual(t, "documents", decodeBody[client.Collection](s.get("/collections/coast")).Documents, 1)
	assertTrue(t, "it comes back whole", s.get("/collections/coast/files/log.txt").body == text)
}

func TestNoAccountReachesAnothersDocuments(t *testing.T) {
	t.Parallel()
	s := newServer(t, localFlags...)
	s.privateDocs = true
	s.start()
	ann, bob := s.clientFor("ann"), s.clientFor("bob")
	ann.createCollection("coast", "a.md", tideFact)
	asked := ann.research(taskRequest{Query: tideQuestion})
	assertEqual(t, "the folder that is not hers", ann.ask(question), "no_evidence")

	bob.request("GET /collections/coast/files/a.md", nil).wantError(http.StatusNotFound)
	bob.request(
		"POST /research/async",
		taskRequest{Query: "When?", SessionID: asked.TaskID},
	).wantError(
		http.StatusNotFound,
	)
	assertEqual(
		t,
		"her session's tasks",
		bob.get("/tasks?session_id="+asked.TaskID).body,
		`{"items":[],"has_more":false}`+"\n",
	)
	bob.createCollection("coast", "a.md", "The ferry is blue.")
	for _, source := range []string{"docs", "docs:coast", "memory"} {
		assertEqual(t, source, bob.ask(tideQuestion, source), "no_evidence")
	}
	bob.putFile("coast/files/same.md", tideFact).wantStatus(http.StatusCreated)
	bob.delete("/collections/coast")
	assertEqual(t, "hers, after his copy is deleted", ann.ask(tideQuestion), tideFact)
}

func TestAccountWithACollectionAsksNothingOutside(t *testing.T) {
	t.Parallel()
	search := newMockSearxng(t, newSite(t, laterTide).URL)
	s := newServer(t, append([]string{"--searxng-url", search.URL}, localFlags...)...)
	s.hasNoDocs = true
	s.start()
	onTheWeb := s.createLookout(lookoutRequest{Query: tideQuestion})

	s.createCollection("coast", "a.md", tideFact)
	assertEqual(t, "by default", s.ask(tideQuestion), tideFact)
	assertEqual(t, "on request", s.ask(tideQuestion, "web"), laterTide)
	onTheWeb.update("name", "Tides")
	assertEqual(t, "an earlier lookout", onTheWeb.runExpecting(noChanges).Claims[0].Text, laterTide)

	onTheFiles := s.createLookout(lookoutRequest{Query: tideQuestion})
	s.delete("/collections/coast")
	onTheFiles.runExpecting("sources_unavailable")
}

func TestLookoutOnACollectionTellsOfItsFiles(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	s.createCollection("coast", "a.md", "The mooring fee at Brannock is $20 a night.\n", "b.md", "The ferry is blue.")
	l := s.createLookout(lookoutRequest{Query: "What is the mooring fee at Brannock?", Sources: []string{"docs:coast"}})
	l.runExpecting(noChanges)
	s.putFile("coast/files/a.md", "The mooring fee at Brannock is $9 a night.")
	l.runExpecting("$20→$9")
	s.delete("/collections/coast/files/a.md")
	l.runExpecting("-The mooring fee at Brannock is $9 a night.")
	s.request("POST /lookouts", lookoutRequest{Query: question, Sources: []string{"memory"}}).wantInvalid("memory")
}

func TestTaskReadsOnlyTheFilesSentWithIt(t *testing.T) {
	t.Parallel()
	s := startServer(t, "--storage-limit", "100")
	form := []string{"a.md", "The ferry is blue.", "a.md", tideFact, "query", tideQuestion, "metadata", `{"n":1}`}
	first := decodeBody[task](s.submitUpload("one", form...).wantStatus(http.StatusAccepted))
	assertEqual(t, "url", s.waitForResult(first.ID).Sources[0].URL, "docs://upload/a (2).md")
	assertEqual(t, "a retry", decodeBody[task](s.submitUpload("one", form...)).ID, first.ID)
	s.submitUpload("one", "query", tideQuestion, "a.md", laterTide).wantError(http.StatusConflict)

	followUp := func(query string) string {
		return s.answerOf(s.submit(taskRequest{Query: query, SessionID: first.ID}).ID)
	}
	assertEqual(t, "a follow-up", followUp("What colour is the ferry?"), "The ferry is blue.")
	assertEqual(t, "another task", s.ask(tideQuestion), "no_evidence")
	assertEqual(t, "collections", len(s.collections("").Items), 1)

	s.submitUpload("", "query", question).wantInvalid("files")
	s.submitUpload("", "query", question, "a.exe", "MZ").wantInvalid("a.exe")
	s.submitUpload("", "query", question, "a.md", fact, "sources", "docs").wantInvalid("alone")
	s.submitUpload("", "query", question, "a.md", fact, "colour", "red").wantInvalid("colour")
	s.request("POST /research/upload", taskRequest{Query: question}).wantError(http.StatusBadRequest, "multipart")

	s.createCollection("coast", "long.md", strings.Repeat("The quay is long. ", 5))
	assertEqual(t, "once they have made way", followUp(tideQuestion), "sources_unavailable")
	assertEqual(t, "in memory", s.ask(tideQuestion, "memory"), "no_evidence")
}

func TestSyncSendsOnlyWhatChanged(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	folder := t.TempDir()
	sync := []string{"collections", "sync", "coast", folder, "--server", s.url}
	assertContains(t, s.cliError(sync...), "no document")
	for path, text := range map[string]string{
		"tides/50% #1.md": tideFact, "b.txt": "The ferry is blue.", "c.txt": "Buoys.", "map.png": "PNG", ".git/a.md": "No.",
	} {
		writeFile(t, filepath.Join(folder, path), text)
	}
	assertEqual(t, "at first", s.cliOutput(sync...), "3 uploaded, 0 unchanged, 0 deleted, 1 skipped.\n")

	writeFile(t, filepath.Join(folder, "tides/50% #1.md"), laterTide)
	must(t, os.Remove(filepath.Join(folder, "c.txt")))
	writeFile(t, filepath.Join(folder, "broken.pdf"), "%PDF-1.4")
	assertContains(t, s.runCLIExpecting(1, sync...).allOutput(),
		"1 uploaded, 1 unchanged, 1 deleted, 2 skipped.", "broken.pdf: the PDF is cut short")
	assertContains(t, s.cliOutput("tasks", "create", tideQuestion, "--wait", "--server", s.url), "14:30")
	assertContains(t, s.cliOutput("collections", "files", "coast", "--server", s.url), "tides/50% #1.md")
	file := writeTempFile(t, "quay.txt", "The quay is 90 metres long.")
	assertContains(
		t,
		s.cliOutput("tasks", "create", "How long is the quay?", "--file", file, "--wait", "--server", s.url),
		"90",
	)
}
