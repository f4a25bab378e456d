package e2e

import (
	"net/http"
	"testing"
)

const (
	museumPage = "<title>Osk Museum</title><h1>Osk Museum</h1><p>The Osk Museum opens at ten.</p>" +
		"<h2>Visiting</h2><p>A ticket costs 12 euros.</p>"
	museumQuestion = "When does the Osk Museum open?"
	ticketQuestion = "And how much does a ticket cost?"
	museumTicket   = "A ticket costs 12 euros."
)

func TestFollowUpKeepsThePageThatWasRead(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	url := newSite(t, museumPage).URL
	for _, request := range []taskRequest{
		{Query: museumQuestion, URLs: []string{url}},
		{Query: museumQuestion + " " + url},
	} {
		first := s.waitForTask(s.submit(request).ID)
		assertEqual(t, "the first task's session", first.SessionID, first.ID)
		second := s.submit(taskRequest{Query: ticketQuestion, SessionID: first.ID})
		assertEqual(t, "the follow-up", s.answerOf(second.ID), museumTicket)
		third := s.submit(taskRequest{Query: question, SessionID: second.ID, Sources: []string{"docs"}})
		assertEqual(t, "other sources", s.answerOf(third.ID), fact)
		assertEqual(t, "its session", third.SessionID, first.ID)
		assertEqual(t, "tasks", len(decodeBody[itemPage[task]](s.get("/tasks?session_id="+first.ID)).Items), 3)
		assertContains(t, s.openStream("GET /tasks/"+third.ID+"/events", nil).next().data, third.ID)
	}
	s.request("POST /lookouts", jsonObject("query", question, "session_id", "x")).wantInvalid("session_id")
}

// startWithTickets starts a server whose folder has the price of two tickets.
func startWithTickets(t *testing.T, flags ...string) *server {
	s := startServer(t, flags...)
	s.createCollection("town", "museum.html", museumPage,
		"aquarium.md", "# Aquarium\n\nThe aquarium has seals.\n\n## Ticket cost\n\nA ticket costs 30 euros.")
	return s
}

func TestFollowUpTakesItsSubjectUntilThatChanges(t *testing.T) {
	t.Parallel()
	s := startWithTickets(t)
	session := ""
	for _, turn := range []struct{ question, answer string }{
		{museumQuestion, "The Osk Museum opens at ten."},
		{ticketQuestion, museumTicket},
		{question, fact},
		{unanswerable, "no_evidence"},
		{"Which aquarium has seals?", "The aquarium has seals."},
		{ticketQuestion, "A ticket costs 30 euros."},
	} {
		session = s.submit(taskRequest{Query: turn.question, SessionID: session}).ID
		assertEqual(t, turn.question, s.answerOf(session), turn.answer)
	}
}

func TestLLMRestatesAFollowUpInTheUsersOwnWords(t *testing.T) {
	t.Parallel()
	const restated = "How much does a ticket for the Osk Museum cost?"
	model := newMockModel(t, modelScript{
		plan:    []string{`{"queries":["Osk Museum"]}`},
		write:   []string{claimsReply("The Osk Museum opens at ten.", "The Osk Museum opens at ten.")},
		restate: []string{`{"question":"How much does a Louvre ticket cost?"}`, `{"question":"` + restated + `"}`},
	})
	s := startWithTickets(t, model.flags()...)
	first := s.research(taskRequest{Query: museumQuestion})
	second := s.research(taskRequest{Query: ticketQuestion, SessionID: first.TaskID})
	assertContains(t, second.Markdown, "# "+ticketQuestion, museumTicket)
	prompts := model.prompts.all()
	assertContains(t, prompts[len(prompts)-1], restated)
}

func TestMemoryCitesStoredTextsThatAreStillTheAccounts(t *testing.T) {
	t.Parallel()
	s := newServer(t, localFlags...)
	s.start()
	s.key = s.createKey("ann")
	site := newSite(t, museumPage)
	s.createCollection("coast", "a.md", tideFact)
	assertEqual(t, "at first", s.ask(tideQuestion, "memory"), "no_evidence")
	read := s.research(taskRequest{Query: museumQuestion, URLs: []string{site.URL}})
	s.ask(tideQuestion)
	s.ask(question)

	site.respondWith(http.StatusGone)
	remembered := s.research(taskRequest{Query: "How much does a ticket cost?", Sources: []string{"memory"}})
	s.assertCitations(remembered)
	assertContains(t, remembered.Claims[0].Text, museumTicket)
	assertEqual(t, "the same text", remembered.Sources[0].SHA256, read.Sources[0].SHA256)
	assertEqual(t, "tool", remembered.Sources[0].Tool, "memory")
	assertEqual(t, "an upload", s.ask(tideQuestion, "memory"), tideFact)
	assertEqual(t, "a folder's file", s.ask(question, "memory"), fact)

	s.delete("/collections/coast/files/a.md")
	assertEqual(t, "a deleted upload", s.ask(tideQuestion, "memory"), "no_evidence")
	s.putFile("coast/files/a.md", "The ferry is blue.").wantStatus(http.StatusCreated)
	assertEqual(t, "another with its path", s.ask(tideQuestion, "memory"), "no_evidence")
	s.privateDocs = true
	s.restart()
	assertEqual(t, "a folder that is no longer lent", s.ask(question, "memory"), "no_evidence")
}
