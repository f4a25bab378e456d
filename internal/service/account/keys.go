package account

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"

	"krawl/internal/platform/store"
	"krawl/internal/platform/textutil"
	"krawl/internal/platform/timeutil"
)

const (
	keyPrefix = "krawl_live_"
	// shownChars is how much of a key its listing shows, which leaves over 200 random bits.
	shownChars = len(keyPrefix) + 6
	// keyRequiredSetting records that the database has had a key.
	keyRequiredSetting = "keyed"
)

// Key is an API key, of which only a hash and the start are kept.
type Key struct {
	ID        string        `json:"id"`
	Account   string        `json:"account"`
	Start     string        `json:"start"`
	CreatedAt timeutil.Time `json:"created_at"`
	RevokedAt timeutil.Time `json:"revoked_at"`
}

const selectKey = `SELECT id, account, start, created_at, revoked_at FROM api_keys`

func (k *Key) fields() []any { return []any{&k.ID, &k.Account, &k.Start, &k.CreatedAt, &k.RevokedAt} }

// hashKey needs no salt or stretching, since a key is random.
func hashKey(key string) string { return textutil.SHA256(key) }

func keyRequired(q store.Querier) (bool, error) {
	value, err := store.Setting(q, keyRequiredSetting)
	if err != nil {
		return false, fmt.Errorf("reading whether a key is required: %w", err)
	}
	return value != nil, nil
}

func requireKey(tx *store.Tx) error { return tx.SetSetting(keyRequiredSetting, []byte("true")) }

// CreateKey returns a new key, making its account if need be. By the time that
// it returns, every server on the database requires a key.
func CreateKey(ctx context.Context, db *store.DB, account string) (string, error) {
	if err := CheckName(account); err != nil {
		return "", err
	}
	key := keyPrefix + strings.ToLower(rand.Text()+rand.Text())
	var alreadyRequired bool
	err := db.Write(ctx, func(tx *store.Tx) (err error) {
		alreadyRequired, err = keyRequired(tx)
		if err != nil {
			return err
		}
		return insertKey(tx, account, key)
	})
	if err != nil {
		return "", err
	}
	if !alreadyRequired {
		time.Sleep(authCacheTTL)
	}
	return key, nil
}

func insertKey(tx *store.Tx, account, key string) error {
	if err := requireKey(tx); err != nil {
		return err
	}
	if err := tx.Exec(`INSERT INTO accounts (name) VALUES ($1) ON CONFLICT (name) DO NOTHING`, account); err != nil {
		return err
	}
	return tx.Exec(`INSERT INTO api_keys (id, account, sha256, start, created_at) VALUES ($1, $2, $3, $4, $5)`,
		store.NewID(), account, hashKey(key), key[:shownChars], tx.Now)
}

// ListKeys lists the keys of an account, or of all if it is "", oldest first.
func ListKeys(ctx context.Context, db *store.DB, account string) ([]Key, error) {
	return store.All(db.Reader(ctx), (*Key).fields, selectKey+` WHERE account = $1 OR $1 = '' ORDER BY id`, account)
}

// RevokeKey revokes the key that has this id, start or whole text. By the time
// that it returns, no server accepts a new request with it.
func RevokeKey(ctx context.Context, db *store.DB, which string) (Key, error) {
	var key Key
	err := db.Write(ctx, func(tx *store.Tx) error {
		found, err := store.All(tx, (*Key).fields,
			selectKey+` WHERE id = $1 OR start = $1 OR sha256 = $2`, which, hashKey(which))
		if err != nil {
			return err
		}
		if len(found) != 1 {
			return fmt.Errorf("%d keys match that; give the id that krawl keys list shows", len(found))
		}
		key = found[0]
		return tx.Exec(`UPDATE api_keys SET revoked_at = coalesce(revoked_at, $2) WHERE id = $1`, key.ID, tx.Now)
	})
	if err != nil {
		return Key{}, err
	}
	time.Sleep(authCacheTTL)
	return key, nil
}

// keyOwner returns the account of the stored key with this hash, or ErrBadKey if it is unknown or revoked.
func (s *Service) keyOwner(ctx context.Context, hash string) (string, error) {
	account, err := store.Value[string](s.db.Reader(ctx),
		`SELECT account FROM api_keys WHERE sha256 = $1 AND revoked_at IS NULL`, hash)
	if errors.Is(err, sql.ErrNoRows) {
		return "", ErrBadKey
	}
	return account, err
}
