package lookout

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"krawl/internal/platform/apierr"
	"krawl/internal/platform/netguard"
	"krawl/internal/platform/secret"
	"krawl/internal/platform/store"
	"krawl/internal/platform/textutil"
	"krawl/internal/platform/timeutil"
)

const (
	// importBatch is how many lookouts one transaction makes, so that other work goes on meanwhile.
	importBatch = 100
	// The first runs of an import are firstRunGap apart, or closer if they would take longer than maxSpread.
	firstRunGap = 2 * time.Second
	maxSpread   = time.Hour
)

// Candidate is a lookout from a file.
type Candidate struct {
	Spec Spec
	// Lost names what could not be carried over. The lookout then arrives paused.
	Lost []string
}

// Imported is what came of a file.
type Imported struct {
	Created []Lookout `json:"created"`
	Notes   []string  `json:"notes" doc:"What was skipped or could not be carried over, in sentences."`
}

func (i *Imported) note(spec Spec, format string, args ...any) {
	title := textutil.Short(secret.MaskText(spec.Title()), 80)
	i.Notes = append(i.Notes, "“"+title+"” "+fmt.Sprintf(format, args...))
}

// identity is the same for lookouts that watch the same thing under one name.
func (s Spec) identity() string {
	read := s.Reading()
	encoded, _ := store.JSON([]any{s.Name, s.Query, s.URLs, s.Sources, read.Select, read.Exclude, read.Follow, s.When})
	return textutil.SHA256(string(encoded))
}

// Import makes those of some lookouts that the account does not have yet. None is run at once.
func (s *Service) Import(ctx context.Context, account string, candidates []Candidate) (Imported, error) {
	known := map[string]bool{}
	err := s.eachRecord(ctx, account, func(r record) { known[r.spec.identity()] = true })
	if err != nil {
		return Imported{}, err
	}
	result := Imported{Created: []Lookout{}, Notes: []string{}}
	var fit []Candidate
	for _, candidate := range candidates {
		if err := s.makeValid(netguard.WithoutLookups(ctx), account, &candidate); err != nil {
			result.note(candidate.Spec, "was skipped: %s.", problemOf(err))
		} else {
			fit = append(fit, candidate)
		}
	}

	im := importer{Service: s, account: account, known: known, gap: min(firstRunGap, maxSpread/time.Duration(len(fit)+1))}
	for batch := range slices.Chunk(fit, importBatch) {
		if err := im.createBatch(ctx, batch, &result); err != nil {
			return Imported{}, err
		}
	}
	if im.repeats > 0 {
		note := "Skipped " + textutil.Count(im.repeats, "lookout") + " that the account has already."
		result.Notes = append(result.Notes, note)
	}
	return result, nil
}

func problemOf(err error) string {
	if bad, ok := errors.AsType[*apierr.Error](err); ok {
		return strings.TrimSuffix(strings.TrimPrefix(bad.Field+": "+bad.Message, ": "), ".")
	}
	return err.Error()
}

// makeValid leaves out each field that is refused, and names it as lost. It fails if the rest is no lookout.
func (s *Service) makeValid(ctx context.Context, account string, c *Candidate) error {
	spec := &c.Spec
	// An address that this server may not read is kept, since the guard checks every read.
	urls := spec.URLs
	defer func() { spec.URLs = urls }()
	for {
		err := s.validate(ctx, account, spec, nil)
		bad, isRefusal := errors.AsType[*apierr.Error](err)
		if !isRefusal {
			return err
		}
		if !s.leaveOut(spec, bad.Field) {
			return err
		}
		c.Lost = append(c.Lost, problemOf(err))
	}
}

// eachRecord visits an account's lookouts that can be decoded, newest first.
func (s *Service) eachRecord(ctx context.Context, account string, visit func(record)) error {
	paging := store.Paging{Limit: scanBatch}
	for {
		page, err := store.List(s.db.Reader(ctx), (*record).fields, selectLookout+` WHERE account = $1`, account, paging)
		if err != nil {
			return err
		}
		for _, r := range page.Items {
			paging.Before = r.id
			if r.decode(s.db); r.decodeErr == nil {
				visit(r)
			}
		}
		if !page.HasMore {
			return nil
		}
	}
}

// Specs returns the specs of all an account's lookouts, oldest first, with their headers' values masked.
func (s *Service) Specs(ctx context.Context, account string) ([]Spec, error) {
	var specs []Spec
	err := s.eachRecord(ctx, account, func(r record) { specs = append(specs, r.spec.withoutHeaderValues()) })
	slices.Reverse(specs)
	return specs, err
}

type importer struct {
	*Service
	account string
	known   map[string]bool // by identity
	gap     time.Duration
	repeats int
}

func (im *importer) createBatch(ctx context.Context, batch []Candidate, result *Imported) error {
	var made Imported
	var repeats int
	err := im.db.Write(ctx, func(tx *store.Tx) error {
		made, repeats = Imported{}, 0 // the transaction may be tried again
		describer := im.newDescriber(tx)
		for _, candidate := range batch {
			delay := time.Duration(len(result.Created)+len(made.Created)+1) * im.gap
			r, err := im.create(tx, candidate, tx.Now.Add(delay))
			switch {
			case errors.Is(err, errImportedBefore):
				repeats++
				continue
			case errors.As(err, new(*apierr.Error)):
				made.note(candidate.Spec, "was skipped: %s.", problemOf(err))
				continue
			case err != nil:
				return err
			case len(candidate.Lost) > 0:
				made.note(r.spec, "is paused, since this could not be carried over: %s.", strings.Join(candidate.Lost, "; "))
			}
			l, err := describer.describe(r)
			if err != nil {
				return err
			}
			made.Created = append(made.Created, l.Masked())
		}
		return nil
	})
	result.Created = append(result.Created, made.Created...)
	result.Notes = append(result.Notes, made.Notes...)
	im.repeats += repeats
	return err
}

var errImportedBefore = errors.New("the account has this lookout")

func (im *importer) create(tx *store.Tx, candidate Candidate, firstRun timeutil.Time) (record, error) {
	spec := candidate.Spec
	identity := spec.identity()
	imported, err := store.Values[string](tx,
		`SELECT id FROM lookouts WHERE account = $1 AND import_sha256 = $2`, im.account, identity)
	if err != nil {
		return record{}, err
	}
	if len(imported) > 0 || im.known[identity] {
		return record{}, errImportedBefore
	}
	if err := im.accounts.CheckLookouts(tx, im.account); err != nil {
		return record{}, err
	}
	if len(candidate.Lost) > 0 {
		spec.Active = new(false)
	}
	r := record{id: store.NewID(), account: im.account, createdAt: tx.Now, startsAt: firstRun, feedToken: rand.Text()}
	err = tx.Exec(`INSERT INTO lookouts (id, account, spec, feed_token, created_at, starts_at, import_sha256)
		VALUES ($1, $2, $3, $4, $5, $6, $7)`,
		r.id, r.account, []byte("{}"), tx.SealText(r.id, r.feedToken), r.createdAt, r.startsAt, identity)
	if err != nil {
		return record{}, err
	}
	r.spec = spec
	r.nextRun = firstRun
	tx.Signal(scheduleTopic)
	_, err = im.setSpec(tx, &r, spec)
	return r, err
}
