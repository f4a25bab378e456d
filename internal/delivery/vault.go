package delivery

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

	"krawl/internal/store"
)

const (
	vaultSetting = "encryption"
	// keyRounds makes a guess at a weak --encryption-key slow.
	keyRounds = 600_000
)

// vault stores credentials, with AES-256-GCM if there is a key. The endpoint's
// id is authenticated too, so one endpoint's cannot be moved to another.
type vault struct{ aead cipher.AEAD }

// vaultLock is what the database keeps in order to know its key again.
type vaultLock struct {
	Salt   []byte `json:"salt"`
	Rounds int    `json:"rounds"`
	Proof  []byte `json:"proof"`
	// Scrubbed says that no page of the file holds a secret from before the key.
	Scrubbed bool `json:"scrubbed"`
}

// openVault refuses a wrong or missing key. The first start with a key encrypts
// what is stored already.
func openVault(ctx context.Context, db *store.DB, key string) (vault, error) {
	stored, err := store.Setting(db, vaultSetting)
	switch {
	case err != nil, stored == nil && key == "":
		return vault{}, err
	case key == "":
		return vault{}, errors.New("this database's webhook secrets are encrypted; give its key with --encryption-key or KRAWL_ENCRYPTION_KEY")
	}
	lock := vaultLock{Salt: []byte(rand.Text()), Rounds: keyRounds}
	if stored != nil {
		if err := json.Unmarshal(stored, &lock); err != nil {
			return vault{}, err
		}
	}
	v, err := lock.vault(key)
	if err != nil {
		return v, err
	}
	if stored == nil {
		lock.Proof = v.aead.Seal(nil, nil, nil, []byte(vaultSetting))
		if err := db.Write(ctx, func(tx *store.Tx) error { return errors.Join(v.encryptAll(tx), lock.save(tx)) }); err != nil {
			return v, err
		}
	}
	if _, err := v.aead.Open(nil, nil, lock.Proof, []byte(vaultSetting)); err != nil {
		return v, errors.New("--encryption-key is not the key that this database's webhook secrets were encrypted with; give that one")
	}
	if lock.Scrubbed {
		return v, nil
	}
	if err := db.Scrub(ctx); err != nil {
		return v, fmt.Errorf("removing unencrypted secrets from the database file: %w", err)
	}
	lock.Scrubbed = true
	return v, db.Write(ctx, lock.save)
}

func (l vaultLock) vault(key string) (vault, error) {
	derived, err := pbkdf2.Key(sha256.New, key, l.Salt, l.Rounds, 32)
	if err != nil {
		return vault{}, err
	}
	block, err := aes.NewCipher(derived)
	if err != nil {
		return vault{}, err
	}
	aead, err := cipher.NewGCMWithRandomNonce(block)
	return vault{aead}, err
}

func (l vaultLock) save(tx *store.Tx) error {
	value, err := json.Marshal(l)
	if err != nil {
		return err
	}
	return tx.Set(vaultSetting, value)
}

func (v vault) encryptAll(tx *store.Tx) error {
	endpoints, err := store.All(tx, (*endpoint).fields, selectEndpoint)
	if err != nil {
		return err
	}
	for _, e := range endpoints {
		sealed := v.aead.Seal(nil, nil, e.sealed, []byte(e.ID))
		if err := tx.Exec(`UPDATE endpoints SET credentials = $2 WHERE id = $1`, e.ID, sealed); err != nil {
			return err
		}
	}
	return nil
}

func (v vault) seal(endpointID string, c credentials) ([]byte, error) {
	plain, err := json.Marshal(c)
	if err != nil || v.aead == nil {
		return plain, err
	}
	return v.aead.Seal(nil, nil, plain, []byte(endpointID)), nil
}

func (v vault) open(endpointID string, data []byte) (c credentials, err error) {
	if v.aead != nil {
		if data, err = v.aead.Open(nil, nil, data, []byte(endpointID)); err != nil {
			return c, fmt.Errorf("decrypting the secrets of endpoint %s: %w", endpointID, err)
		}
	}
	err = json.Unmarshal(data, &c)
	return c, err
}
