package index_test

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"krawl/internal/adapter/index"
	"krawl/internal/adapter/infer"
)

var errNoModel = errors.New("the model could not be downloaded")

func wantEmbedded(t *testing.T, models *wordModels, when string, want int) {
	t.Helper()
	if got := models.embedded(); len(got) != want {
		t.Errorf("%s embedded %d passages, want %d: %.200q", when, len(got), want, got)
	}
}

func TestAPassageIsEmbeddedOnce(t *testing.T) {
	dir := newFolder(t, map[string]string{"a.md": sections(3, "The otters swim.")})
	models := &wordModels{}
	config := newConfig(t, dir)
	config.Models = models
	docs := open(t, config)
	embed(t, docs)
	wantEmbedded(t, models, "the first start", 3)

	write(t, dir, map[string]string{"a.md": sections(4, "The otters swim.")})
	embed(t, docs)
	wantEmbedded(t, models, "an edit", 1)

	must(t, os.Rename(filepath.Join(dir, "a.md"), filepath.Join(dir, "b.md")))
	write(t, dir, map[string]string{"copy.md": sections(4, "The otters swim.")})
	embed(t, docs)
	wantEmbedded(t, models, "a rename and a copy", 0)

	must(t, os.Rename(dir, dir+".away"))
	if err := docs.Refresh(t.Context()); err == nil || find(t, docs, "otter") != "" {
		t.Errorf("a missing folder gave %v, and is still searched", err)
	}
	must(t, os.Rename(dir+".away", dir))
	embed(t, docs)
	wantEmbedded(t, models, "a folder that came back", 0)

	must(t, docs.Close())
	docs = open(t, config)
	embed(t, docs)
	wantEmbedded(t, models, "a restart", 0)
	if got := status(t, docs); got.EmbeddedDocuments != 2 || got.EmbeddedPassages != 8 {
		t.Errorf("the status is %+v", got)
	}

	must(t, docs.Close())
	models.id = "another"
	docs = refreshed(t, config)
	if got := search(t, docs, meaningOf("otters", 3)).ByMeaning[infer.English]; len(got) > 0 {
		t.Errorf("another embedder's vector found %q", pathsOf(got))
	}
	embed(t, docs)
	wantEmbedded(t, models, "another embedder", 4)
}

func TestFoldersShareTheirVectors(t *testing.T) {
	files := map[string]string{"a.md": sections(3, "The otters swim.")}
	wiki := filepath.Join(t.TempDir(), "wiki")
	write(t, wiki, files)
	models := &wordModels{}
	config := newConfig(t, newFolder(t, files), wiki)
	config.Models = models
	embed(t, open(t, config))
	wantEmbedded(t, models, "two like folders", 3)
}

func TestCallersShareTheWaitForVectors(t *testing.T) {
	models := &wordModels{}
	config := newConfig(t, newFolder(t, map[string]string{"a.md": sections(300, "The otters swim.")}))
	config.Models = models
	docs := refreshed(t, config)

	if match := search(t, docs, index.Query{Text: "otter", Limit: 1}).ByWords[0]; match.Vector != nil {
		t.Error("a passage has a vector before it is embedded")
	}
	var callers sync.WaitGroup
	for range 4 {
		callers.Go(func() {
			if err := docs.In().WaitForVectors(t.Context(), 300); err != nil || status(t, docs).EmbeddedPassages != 300 {
				t.Errorf("the wait gave %v with %+v", err, status(t, docs))
			}
		})
	}
	callers.Wait()
	wantEmbedded(t, models, "four callers", 300)
}

func TestWithoutRunEachWaitEmbedsMoreOfALargeFolder(t *testing.T) {
	models := &wordModels{}
	config := newConfig(t, newFolder(t, map[string]string{"a.md": sections(250, "The otters swim.")}))
	config.Models = models
	for _, want := range []int{100, 100, 50, 0} {
		docs := refreshed(t, config)
		must(t, docs.In().WaitForVectors(t.Context(), 100))
		wantEmbedded(t, models, "a start", want)
		must(t, docs.Close())
	}
}

func TestAWaitLeavesALargeFolderToRunAndEmbedsASmallOneBesideIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		wiki := filepath.Join(t.TempDir(), "wiki")
		write(t, wiki, map[string]string{"a.md": "The herons wade in the marsh."})
		var calls atomic.Int32
		models := &wordModels{onEmbed: func(context.Context) error {
			if calls.Add(1) == 1 {
				return errNoModel // so Run pauses
			}
			return nil
		}}
		config := newConfig(t, newFolder(t, map[string]string{"a.md": sections(11, "The otters swim.")}), wiki)
		config.Models = models
		docs := open(t, config)
		run(t, docs)
		must(t, docs.In().WaitForVectors(t.Context(), 10))
		wantEmbedded(t, models, "a wait for too many", 0)
		must(t, docs.In("wiki").WaitForVectors(t.Context(), 10))
		wantEmbedded(t, models, "a wait for the small folder", 1)
	})
}

func TestRunEmbedsAnEditThatAnotherProcessIndexed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := newFolder(t, map[string]string{"a.md": "The otters swim."})
		config := newConfig(t, dir)
		other := open(t, config)
		config.Models = &wordModels{}
		docs := open(t, config)
		run(t, docs)
		write(t, dir, map[string]string{"a.md": "The herons wade.\n"})
		must(t, other.Refresh(t.Context()))
		pass(3 * time.Second)
		if got := status(t, docs); got.EmbeddedDocuments != 1 {
			t.Errorf("the status is %+v", got)
		}
	})
}

func TestOnlyTheModelsThatAreNeededAreAskedFor(t *testing.T) {
	dir := newFolder(t, map[string]string{"a.md": "The otters swim in the river."})
	models := &wordModels{before: func(family infer.Family) error {
		if family == infer.Multilingual {
			return errNoModel
		}
		return nil
	}}
	config := newConfig(t, dir)
	config.Models = models
	docs := open(t, config)
	embed(t, docs)

	write(t, dir, map[string]string{"b.md": german, "c.md": "The herons wade in the marsh."})
	must(t, docs.Refresh(t.Context()))
	if err := docs.In().WaitForVectors(t.Context(), math.MaxInt); !errors.Is(err, errNoModel) {
		t.Errorf("the wait gave %v", err)
	}
	if got := status(t, docs); got.Documents != 3 || got.EmbeddedDocuments != 2 {
		t.Errorf("the status is %+v", got)
	}
}

func TestWithModelsOffNothingCountsAsEmbedded(t *testing.T) {
	config := newConfig(t, newFolder(t, map[string]string{"a.md": "The otters swim."}))
	config.Models = &wordModels{}
	embed(t, open(t, config))
	config.Models = infer.Off{}
	docs := refreshed(t, config)
	err := docs.In().WaitForVectors(t.Context(), 1)
	if !errors.Is(err, infer.ErrOff) || status(t, docs).EmbeddedPassages != 0 {
		t.Errorf("the wait gave %v with %+v", err, status(t, docs))
	}
}

// run starts Run in a synctest bubble, and returns when it is idle.
func run(t *testing.T, docs *index.Docs) {
	var group sync.WaitGroup
	group.Go(func() { docs.Run(t.Context()) })
	t.Cleanup(group.Wait)
	synctest.Wait()
}

// pass moves the clock of a synctest bubble on.
func pass(duration time.Duration) {
	<-time.After(duration)
	synctest.Wait()
}

func TestRunFollowsTheFolderAndRetriesTheModel(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := newFolder(t, map[string]string{"a.md": "The otters swim in the river.", "b.md": german})
		var hasMultilingual atomic.Bool
		config := newConfig(t, dir)
		config.Models = &wordModels{before: func(family infer.Family) error {
			if family == infer.Multilingual && !hasMultilingual.Load() {
				return errNoModel
			}
			return nil
		}}
		docs := open(t, config)
		run(t, docs)
		embeddedSoFar := []int{status(t, docs).EmbeddedDocuments}

		write(t, dir, map[string]string{"c.md": "The herons wade in the marsh."})
		pass(3 * time.Second)
		embeddedSoFar = append(embeddedSoFar, status(t, docs).EmbeddedDocuments)

		hasMultilingual.Store(true)
		pass(10 * time.Second)
		embeddedSoFar = append(embeddedSoFar, status(t, docs).EmbeddedDocuments)
		if !slices.Equal(embeddedSoFar, []int{1, 2, 3}) {
			t.Errorf("the embedded documents were %v", embeddedSoFar)
		}
	})
}

func TestACallerTakesOverABatchThatIsStarved(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var calls atomic.Int32
		config := newConfig(t, newFolder(t, map[string]string{"a.md": "The otters swim."}))
		config.Models = &wordModels{onEmbed: func(ctx context.Context) error {
			if calls.Add(1) == 1 {
				<-ctx.Done()
			}
			return ctx.Err()
		}}
		docs := open(t, config)
		run(t, docs)
		must(t, docs.In().WaitForVectors(t.Context(), 1))
		if got := status(t, docs); got.EmbeddedPassages != 1 || calls.Load() != 2 {
			t.Errorf("the status is %+v after %d batches", got, calls.Load())
		}
	})
}

func TestTheVectorOfADeletedPassageIsKeptForADay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		herons := sections(1, "The herons wade.")
		files := map[string]string{"a.md": sections(1, "The otters swim."), "b.md": herons, "copy.md": herons}
		dir := newFolder(t, files)
		models := &wordModels{}
		config := newConfig(t, dir)
		config.Models = models
		docs := open(t, config)
		embed(t, docs)
		wantEmbedded(t, models, "the first start", 2)

		must(t, errors.Join(os.Remove(filepath.Join(dir, "a.md")), os.Remove(filepath.Join(dir, "copy.md"))))
		embed(t, docs)
		pass(25 * time.Hour)
		embed(t, docs)
		write(t, dir, files)
		embed(t, docs)
		if got := models.embedded(); !slices.Equal(got, []string{"Guide > n0: The otters swim."}) {
			t.Errorf("embedded %q", got)
		}
	})
}

func TestTheVectorOfAPassageThatIsDeletedWhileItIsEmbeddedExpiresToo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := newFolder(t, map[string]string{"a.md": "The otters swim."})
		models := &wordModels{}
		config := newConfig(t, dir)
		config.Models = models
		docs := open(t, config)
		models.onEmbed = func(ctx context.Context) error {
			return errors.Join(os.Remove(filepath.Join(dir, "a.md")), docs.Refresh(ctx))
		}
		embed(t, docs)
		pass(25 * time.Hour)
		must(t, docs.Refresh(t.Context()))
		var vectors int
		must(t, connect(t, config).QueryRowContext(t.Context(), `SELECT count(*) FROM vectors`).Scan(&vectors))
		if vectors != 0 {
			t.Errorf("%d vectors are left", vectors)
		}
	})
}
