package account

import (
	"fmt"
	"math"
	"time"

	"krawl/internal/platform/apierr"
	"krawl/internal/platform/store"
	"krawl/internal/platform/timeutil"
)

// CheckRuns refuses n more runs if they would pass the limit of the account's plan for this month.
func (s *Service) CheckRuns(tx *store.Tx, account string, n int) error {
	entitled, err := s.planAndLimits(tx, account)
	if err != nil {
		return err
	}
	limit := entitled.limits.RunsPerMonth
	if limit == nil {
		return nil
	}
	month := monthOf(tx.Now)
	used, err := runsUsed(tx, account, month)
	if err != nil {
		return err
	}
	if used+n > *limit {
		return apierr.Limited(apierr.KindQuota, month.end.Sub(tx.Now),
			"The plan %s has %d runs a month, of which %d are used; wait until %s, or move to a larger plan.",
			entitled.plan, *limit, used, month.end.Std().Format(time.DateOnly))
	}
	return nil
}

// CountRun adds a run to the account's month.
func CountRun(tx *store.Tx, account string) error {
	return tx.Exec(`UPDATE accounts SET runs = CASE WHEN month >= $2 THEN runs + 1 ELSE 1 END,
		month = CASE WHEN month >= $2 THEN month ELSE $2 END WHERE name = $1`, account, monthOf(tx.Now).start)
}

// CheckLookouts refuses one more lookout if it would pass the limit of the account's plan.
func (s *Service) CheckLookouts(tx *store.Tx, account string) error {
	entitled, err := s.planAndLimits(tx, account)
	if err != nil {
		return err
	}
	limit := entitled.limits.Lookouts
	if limit == nil {
		return nil
	}
	n, err := s.countLookouts(tx, account)
	if err != nil {
		return fmt.Errorf("counting an account's lookouts: %w", err)
	}
	if n >= *limit {
		// Waiting does not help, but a 429 must name a time.
		return apierr.Limited(apierr.KindLookoutLimit, time.Hour,
			"The plan %s has room for %d lookouts; delete one, or move to a larger plan.", entitled.plan, *limit)
	}
	return nil
}

// StorageLimit returns how many bytes an account's uploads may take.
func (s *Service) StorageLimit(q store.Querier, account string) (int, error) {
	entitled, err := s.planAndLimits(q, account)
	if err != nil || entitled.limits.Storage == nil {
		return math.MaxInt, err
	}
	return *entitled.limits.Storage, nil
}

func (s *Service) usage(q store.Querier, account string) (Consumption, error) {
	month := monthOf(s.db.Now())
	runs, err := runsUsed(q, account, month)
	if err != nil {
		return Consumption{}, err
	}
	lookouts, err := s.countLookouts(q, account)
	if err != nil {
		return Consumption{}, fmt.Errorf("counting an account's lookouts: %w", err)
	}
	storage, err := s.countStorage(q, account)
	if err != nil {
		return Consumption{}, fmt.Errorf("adding up an account's uploads: %w", err)
	}
	return Consumption{Runs: runs, Lookouts: lookouts, Storage: storage, ResetsAt: month.end}, nil
}

func runsUsed(q store.Querier, account string, m month) (int, error) {
	runs, err := store.Value[int](q,
		`SELECT CASE WHEN month >= $2 THEN runs ELSE 0 END FROM accounts WHERE name = $1`, account, m.start)
	if err != nil {
		return 0, fmt.Errorf("reading an account's runs this month: %w", err)
	}
	return runs, nil
}

// month is a calendar month in UTC. end is the start of the next.
type month struct{ start, end timeutil.Time }

func monthOf(at timeutil.Time) month {
	year, number, _ := at.Std().Date()
	start := time.Date(year, number, 1, 0, 0, 0, 0, time.UTC)
	return month{start: timeutil.At(start), end: timeutil.At(start.AddDate(0, 1, 0))}
}
