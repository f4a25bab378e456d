package lookout

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"slices"

	"krawl/internal/platform/fields"
	"krawl/internal/platform/store"
	"krawl/internal/service/delivery"
)

// Get returns one of an account's lookouts.
func (s *Service) Get(ctx context.Context, account, id string) (Lookout, error) {
	r, err := s.load(s.db.Reader(ctx), account, id)
	if err != nil {
		return Lookout{}, err
	}
	return s.newDescriber(s.db.Reader(ctx)).describe(r)
}

// Create stores a lookout and starts its first run, which is its baseline.
func (s *Service) Create(ctx context.Context, account string, spec Spec) (Saved, error) {
	if err := s.validate(ctx, account, &spec, nil); err != nil {
		return store.ReplayOrReject[Saved](ctx, s.db, err)
	}
	return store.WriteIdempotent(ctx, s.db, func(tx *store.Tx) (Saved, error) {
		return s.create(tx, account, spec)
	})
}

func (s *Service) create(tx *store.Tx, account string, spec Spec) (Saved, error) {
	if err := s.accounts.CheckLookouts(tx, account); err != nil {
		return Saved{}, err
	}
	r := record{id: store.NewID(), account: account, createdAt: tx.Now}
	err := tx.Exec(`INSERT INTO lookouts (id, account, spec, feed_token, created_at) VALUES ($1, $2, $3, $4, $5)`,
		r.id, account, []byte("{}"), tx.SealText(r.id, rand.Text()), r.createdAt)
	if err != nil {
		return Saved{}, err
	}
	binding, err := s.setSpec(tx, &r, spec)
	if err != nil {
		return Saved{}, err
	}
	if err := s.startScheduled(tx, r, byClient); err != nil {
		return Saved{}, err
	}
	// Starting the run has changed the row, and a run that was rejected has ended already.
	r, err = s.load(tx, account, r.id)
	if err != nil {
		return Saved{}, err
	}
	l, err := s.newDescriber(tx).describe(r)
	return Saved{Lookout: l, Binding: binding}, err
}

// setSpec stores a valid spec, and brings the lookout's endpoint and its next run into line with it.
func (s *Service) setSpec(tx *store.Tx, r *record, spec Spec) (delivery.Binding, error) {
	binding, err := s.deliveries.Bind(tx, r.account, spec.webhook())
	if err != nil {
		return delivery.Binding{}, err
	}
	if err := s.bindDestinations(tx, r.account, spec); err != nil {
		return delivery.Binding{}, err
	}
	if err := tx.Exec(`UPDATE lookouts SET lost_endpoint = FALSE WHERE id = $1 AND lost_endpoint`, r.id); err != nil {
		return delivery.Binding{}, err
	}
	reschedule := r.nextRun == 0 || !spec.sameSchedule(r.spec)
	r.spec = spec
	switch {
	case spec.Paused():
		r.nextRun = 0
	case reschedule:
		r.nextRun, err = r.nextRunAfter(tx.Now)
		if err != nil {
			return delivery.Binding{}, err
		}
		tx.Signal(scheduleTopic)
	}
	return binding, r.saveSpec(tx)
}

var errConcurrentEdit = errors.New("another edit came first")

// Update applies an edit. A run under way ends as it began.
func (s *Service) Update(ctx context.Context, account, id string, edit Edit) (Saved, error) {
	return s.update(ctx, account, id, func(Spec) (Edit, error) { return edit, nil })
}

// EditLists applies a function that changes a lookout's tags, ignore or always, and loses no edit made meanwhile.
func (s *Service) EditLists(ctx context.Context, account, id string, change func(*Options)) error {
	lists := slices.DeleteFunc(fields.Of[Spec](), func(f fields.Field) bool {
		return !slices.Contains([]string{"tags", "ignore", "always"}, f.Name)
	})
	_, err := s.update(ctx, account, id, func(spec Spec) (Edit, error) {
		change(&spec.Options)
		return SetFields(spec, lists)
	})
	return err
}

func (s *Service) update(ctx context.Context, account, id string, editOf func(Spec) (Edit, error)) (Saved, error) {
	for {
		saved, err := s.tryUpdate(ctx, account, id, editOf)
		if !errors.Is(err, errConcurrentEdit) {
			return saved, err
		}
	}
}

// tryUpdate validates outside the transaction, since that may look up host names. It returns errConcurrentEdit
// if the spec has changed meanwhile.
func (s *Service) tryUpdate(ctx context.Context, account, id string, editOf func(Spec) (Edit, error)) (Saved, error) {
	before, err := s.loadIntact(s.db.Reader(ctx), account, id)
	if err != nil {
		return Saved{}, err
	}
	edit, err := editOf(before.spec)
	if err != nil {
		return Saved{}, err
	}
	spec, err := edit.apply(before.specJSON)
	if err != nil {
		return Saved{}, err
	}
	if _, hasRead := edit["read"]; !hasRead {
		spec = spec.withoutHeaderValues() // so that they do not follow the urls to another origin
	}
	spec.restoreSecrets(before.spec)
	if err := s.validate(ctx, account, &spec, &before.spec); err != nil {
		return Saved{}, err
	}

	var saved Saved
	err = s.db.Write(ctx, func(tx *store.Tx) error {
		current, err := s.load(tx, account, id)
		if err != nil {
			return err
		}
		if !bytes.Equal(current.specJSON, before.specJSON) {
			return errConcurrentEdit
		}
		binding, err := s.setSpec(tx, &current, spec)
		if err != nil {
			return err
		}
		saved.Binding = binding
		saved.Lookout, err = s.newDescriber(tx).describe(current)
		return err
	})
	return saved, err
}

// Delete deletes a lookout and its baselines. A run under way is cancelled, and its results stay until
// they are pruned.
func (s *Service) Delete(ctx context.Context, account, id string) error {
	return s.db.Write(ctx, func(tx *store.Tx) error {
		r, err := s.load(tx, account, id)
		if err != nil {
			return err
		}
		if r.runningID != nil {
			if err := s.runs.Abandon(tx, *r.runningID); err != nil {
				return err
			}
		}
		if err := s.runs.ReleaseRuns(tx, id); err != nil {
			return err
		}
		return tx.Exec(`DELETE FROM lookouts WHERE id = $1`, id)
	})
}
