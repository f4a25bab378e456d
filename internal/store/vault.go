package store

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
)

const (
	vaultSetting = "encryption"
	// keyRounds makes a guess at a weak --encryption-key slow.
	keyRounds = 600_000
)

// sealedColumns hold secrets. Their tables have an id.
var sealedColumns = map[string]string{"endpoints": "credentials", "tickets": "answer"}

// vaultLock is what the database keeps in order to know its key again.
type vaultLock struct {
	Salt   []byte `json:"salt"`
	Rounds int    `json:"rounds"`
	Proof  []byte `json:"proof"`
	// Scrubbed says that no page of the file holds a secret from before the key.
	Scrubbed bool `json:"scrubbed"`
}

// Unlock refuses a wrong or missing encryption key, and must be called before Seal
// or Unseal. The first start with a key encrypts what is stored already.
func (db *DB) Unlock(ctx context.Context, key string) error {
	lock, err := db.tryKey(key)
	switch {
	case err != nil, key == "", lock != nil && lock.Scrubbed:
		return err
	case lock == nil:
		if err := db.encrypt(ctx, key); err != nil {
			return err
		}
		return db.Unlock(ctx, key)
	}
	if err := db.engine.scrub(ctx, slices.Collect(maps.Keys(sealedColumns))); err != nil {
		return fmt.Errorf("removing unencrypted secrets from the database's files: %w", err)
	}
	lock.Scrubbed = true
	return db.Write(ctx, lock.save)
}

// tryKey makes key the one in use, if it fits the database's lock. That is nil if there is none.
func (db *DB) tryKey(key string) (lock *vaultLock, err error) {
	stored, err := Setting(db, vaultSetting)
	if err != nil || stored == nil {
		return nil, err
	} else if key == "" {
		return nil, errors.New("this database's webhook secrets are encrypted; give its key with --encryption-key or KRAWL_ENCRYPTION_KEY")
	}
	if err := json.Unmarshal(stored, &lock); err != nil {
		return nil, err
	}
	if db.aead, err = lock.cipher(key); err != nil {
		return nil, err
	}
	if _, err := db.Unseal(vaultSetting, lock.Proof); err != nil {
		return nil, errors.New("--encryption-key is not the key that this database's webhook secrets were encrypted with; give that one")
	}
	return lock, nil
}

// encrypt gives the database a key, unless another node has just done so.
func (db *DB) encrypt(ctx context.Context, key string) (err error) {
	lock := vaultLock{Salt: []byte(rand.Text()), Rounds: keyRounds}
	if db.aead, err = lock.cipher(key); err != nil {
		return err
	}
	lock.Proof = db.Seal(vaultSetting, nil)
	return db.Write(ctx, func(tx *Tx) error {
		if stored, err := Setting(tx, vaultSetting); err != nil || stored != nil {
			return err
		}
		for table, column := range sealedColumns {
			type row struct {
				id     string
				secret []byte
			}
			rows, err := All(tx, func(r *row) []any { return []any{&r.id, &r.secret} }, `SELECT id, `+column+` FROM `+table)
			for i := 0; err == nil && i < len(rows); i++ {
				id := rows[i].id
				err = tx.Exec(`UPDATE `+table+` SET `+column+` = $2 WHERE id = $1`, id, db.Seal(id, rows[i].secret))
			}
			if err != nil {
				return err
			}
		}
		return lock.save(tx)
	})
}

func (l vaultLock) cipher(key string) (cipher.AEAD, error) {
	derived, err := pbkdf2.Key(sha256.New, key, l.Salt, l.Rounds, 32)
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(derived)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}

func (l vaultLock) save(tx *Tx) error {
	value, err := json.Marshal(l)
	if err != nil {
		return err
	}
	return tx.Set(vaultSetting, value)
}

// Seal encrypts a secret with AES-256-GCM, if there is a key. The id of its row is
// authenticated too, so that it cannot be moved to another.
func (db *DB) Seal(id string, secret []byte) []byte {
	if db.aead == nil {
		return secret
	}
	return db.aead.Seal(nil, nil, secret, []byte(id))
}

// Unseal undoes Seal.
func (db *DB) Unseal(id string, sealed []byte) ([]byte, error) {
	if db.aead == nil {
		return sealed, nil
	}
	secret, err := db.aead.Open(nil, nil, sealed, []byte(id))
	if err != nil {
		return nil, fmt.Errorf("decrypting the secrets of %s: %w", id, err)
	}
	return secret, nil
}
