// Package account says who is calling.
package account

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"

	"krawl/internal/store"
)

// Default is the account of an open server, and of the key in --api-key.
const Default = "default"

// keyedSetting records that the database has been served with a key.
const keyedSetting = "keyed"

// Keys checks API keys.
type Keys struct {
	open bool
	hash []byte // of --api-key; nil without one
}

// OpenKeys returns the keys of a server whose default account has the given key,
// or none. A database that has had a key never becomes open again, so a start
// that forgets the key exposes nothing.
func OpenKeys(ctx context.Context, db *store.DB, key string) (*Keys, error) {
	keyed, err := store.Setting(db, keyedSetting)
	if err != nil || key == "" {
		return &Keys{open: err == nil && keyed == nil}, err
	}
	if keyed == nil {
		err = db.Write(ctx, func(tx *store.Tx) error { return tx.Set(keyedSetting, []byte("true")) })
	}
	hash := sha256.Sum256([]byte(key))
	return &Keys{hash: hash[:]}, err
}

// Open reports whether the server takes requests with no key.
func (k *Keys) Open() bool { return k.open }

// Account returns the account that key belongs to.
func (k *Keys) Account(key string) (name string, ok bool) {
	hash := sha256.Sum256([]byte(key))
	return Default, k.open || subtle.ConstantTimeCompare(hash[:], k.hash) == 1
}
