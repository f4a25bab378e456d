package e2e

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"slices"
)

// submit starts a task, and does not wait for it.
func (a *apiClient) submit(request taskRequest) task {
	a.t.Helper()
	return decodeBody[task](a.request("POST /research/async", request).wantStatus(http.StatusAccepted))
}

// submitQuestion starts a task that the docs folder answers.
func (a *apiClient) submitQuestion() task {
	a.t.Helper()
	return a.submit(taskRequest{Query: question})
}

// submitWithWebhook is submitQuestion with a webhook_url.
func (a *apiClient) submitWithWebhook(webhookURL string) task {
	a.t.Helper()
	return a.submit(taskRequest{Query: question, WebhookURL: webhookURL})
}

func (a *apiClient) submitBatch(request batchRequest) batch {
	a.t.Helper()
	return decodeBody[batch](a.request("POST /research/batch", request).wantStatus(http.StatusAccepted))
}

// batchOfQuestions is a batch of n tasks that the docs folder answers.
func batchOfQuestions(n int) batchRequest {
	return batchRequest{Items: slices.Repeat([]taskRequest{{Query: question}}, n)}
}

// waitForTask waits until a task, or a lookout's run, has ended.
func (a *apiClient) waitForTask(id string) task {
	a.t.Helper()
	ended := decodeBody[task](a.get(fmt.Sprintf("/tasks/%s?wait=%v", id, waitTimeout.Seconds())))
	if ended.Status == "queued" || ended.Status == "running" {
		a.t.Fatalf("timed out waiting for task %s, which is %s", id, ended.Status)
	}
	return ended
}

// waitForResult waits for a task that must complete, and returns its result.
func (a *apiClient) waitForResult(taskID string) result {
	a.t.Helper()
	ended := a.waitForTask(taskID)
	if ended.Status != "completed" {
		a.t.Fatalf("the task is %s: %s: %s", ended.Status, ended.Error, ended.Detail)
	}
	return a.getResult(ended.ResultID)
}

// research runs a task that must complete, and returns its result.
func (a *apiClient) research(request taskRequest) result {
	a.t.Helper()
	return a.waitForResult(a.submit(request).ID)
}

// researchError runs a task that must fail with this error code, and returns the error's detail.
func (a *apiClient) researchError(code string, request taskRequest) string {
	a.t.Helper()
	ended := a.waitForTask(a.submit(request).ID)
	assertEqual(a.t, "error", ended.Error, code)
	return ended.Detail
}

func (a *apiClient) cancelTask(id string) {
	a.t.Helper()
	a.request("POST /tasks/"+id+"/cancel", nil).wantStatus(http.StatusOK)
}

func (a *apiClient) listTasks() []task {
	a.t.Helper()
	return listAll(a, "/tasks", "", func(item task) string { return item.ID })
}

func (a *apiClient) getResult(id string) result {
	a.t.Helper()
	return decodeBody[result](a.get("/results/" + id))
}

// sourceText returns the stored text of a result's nth source.
func (a *apiClient) sourceText(resultID string, n int) string {
	a.t.Helper()
	return a.get(fmt.Sprintf("/results/%s/sources/%d", resultID, n)).body
}

// assertCitations checks that every claim has a citation, and that each quote is in the stored text of its source.
func (a *apiClient) assertCitations(r result) {
	a.t.Helper()
	texts := map[int]string{}
	for _, source := range r.Sources {
		text := a.sourceText(r.ID, source.N)
		assertEqual(a.t, "sha256", source.SHA256, fmt.Sprintf("%x", sha256.Sum256([]byte(text))))
		texts[source.N] = text
	}
	for _, claim := range r.Claims {
		if len(claim.Citations) == 0 {
			a.t.Errorf("%q has no citation", claim.Text)
		}
		for _, citation := range claim.Citations {
			assertContains(a.t, texts[citation.Source], citation.Quote)
			if citation.Start != nil {
				assertEqual(a.t, "text at the offsets", texts[citation.Source][*citation.Start:*citation.End], citation.Quote)
			}
			assertContains(a.t, r.Markdown, fmt.Sprintf("[%d]", citation.Source))
		}
	}
}

// assertEndsInErrorEvent checks that a task ends with this status and error code, and sends one event that says so.
func (a *apiClient) assertEndsInErrorEvent(hook *receiver, id, status, code string) {
	a.t.Helper()
	event := hook.next()
	assertEqual(a.t, "event's fields", fieldNames(a.t, event.body), "detail error event event_id task_id timestamp")
	assertEqual(a.t, "event", event.Type, "error")
	assertEqual(a.t, "event's error", event.Error, code)

	ended := a.waitForTask(id)
	assertEqual(a.t, "task's status", ended.Status, status)
	assertEqual(a.t, "task's error", ended.Error, code)
	assertEqual(a.t, "task's result_id", ended.ResultID, "")
	assertEqual(a.t, "events", len(a.listDeliveries("task_id="+id)), 1)
}
