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
	"slices"
)

const (
	encryptionSetting = "encryption"
	// keyRounds makes a guess at a weak --encryption-key slow.
	keyRounds = 600_000
	// sealBatch is how many owners' rows one transaction encrypts.
	sealBatch = 200
)

// sealedColumn holds secrets, each bound to the id in its row's owner column.
type sealedColumn struct {
	table, owner, name string
	isText             bool
}

// sealedColumns are all that hold a secret. A new one goes at the end, and the
// next start encrypts its rows.
var sealedColumns = []sealedColumn{
	{"endpoints", "id", "credentials", false},
	{"tickets", "id", "answer", false},
	{"endpoints", "id", "url", true},
	{"endpoints", "id", "pattern", true},
	{"deliveries", "id", "url", true},
	{"runs", "id", "request", false},
	{"runs", "id", "webhook_url", true},
	{"outcomes", "run_id", "body", false},
	{"lookouts", "id", "spec", false},
	{"lookouts", "id", "memory", false},
	{"lookouts", "id", "feed_token", true},
	{"baselines", "lookout_id", "state", false},
	{"digest_events", "id", "url", true},
	{"account_feeds", "account", "token", true},
}

// sealedInFormat1 is how many of sealedColumns are encrypted in a state that has no count.
const sealedInFormat1 = 2

// encryptionState is what the database keeps in order to know its key again.
type encryptionState struct {
	Salt   []byte `json:"salt"`
	Rounds int    `json:"rounds"`
	Proof  []byte `json:"proof"`
	// Columns counts the sealedColumns that are encrypted. Of the next one, the
	// rows up to the owner After are too.
	Columns int    `json:"columns"`
	After   string `json:"after,omitempty"`
	// Scrubbed says that no page of the file holds a secret from before the key.
	Scrubbed bool `json:"scrubbed"`
}

// Unlock refuses a wrong or missing encryption key, and must be called before a
// secret is read or written. With a key, it first encrypts whatever is stored in
// clear. If that is cut short, the next start goes on with it.
func (db *DB) Unlock(ctx context.Context, key string) error {
	state, err := db.useKey(ctx, key)
	if err != nil || key == "" {
		return err
	}
	if state == nil {
		if err := db.createEncryptionState(ctx, key); err != nil {
			return fmt.Errorf("setting the encryption key: %w", err)
		}
		return db.Unlock(ctx, key)
	}
	for state.Columns < len(sealedColumns) {
		err := db.Write(ctx, func(tx *Tx) (err error) {
			state, err = tx.sealNextBatch()
			return err
		})
		if err != nil {
			return fmt.Errorf("encrypting the stored secrets: %w", err)
		}
	}
	if state.Scrubbed {
		return nil
	}
	if err := db.backend.scrub(ctx, tablesToScrub()); err != nil {
		return fmt.Errorf("removing unencrypted secrets from the database's files: %w", err)
	}
	state.Scrubbed = true
	return db.Write(ctx, state.save)
}

// tablesToScrub are those with a sealed column, and those in which a migration masked URLs.
func tablesToScrub() []string {
	tables := []string{"attempts", "results", "steps"}
	for _, c := range sealedColumns {
		tables = append(tables, c.table)
	}
	slices.Sort(tables)
	return slices.Compact(tables)
}

// loadEncryptionState returns nil if the database has no key.
func loadEncryptionState(q Querier) (*encryptionState, error) {
	stored, err := Setting(q, encryptionSetting)
	if err != nil || stored == nil {
		return nil, err
	}
	state := encryptionState{Columns: sealedInFormat1}
	return &state, json.Unmarshal(stored, &state)
}

// useKey checks key against the database's, and decrypts with it from now on. It returns nil
// if the database has no key.
func (db *DB) useKey(ctx context.Context, key string) (*encryptionState, error) {
	state, err := loadEncryptionState(db.Reader(ctx))
	if err != nil || state == nil {
		return nil, err
	}
	if key == "" {
		return nil, errors.New("this database's secrets are encrypted; " +
			"give its key with --encryption-key or KRAWL_ENCRYPTION_KEY")
	}
	db.aead, err = state.cipher(key)
	if err != nil {
		return nil, err
	}
	if _, err := db.Unseal(encryptionSetting, state.Proof); err != nil {
		return nil, errors.New("--encryption-key is not the key that this database's secrets were encrypted with; " +
			"give that one")
	}
	return state, nil
}

// createEncryptionState gives the database a key, unless another node has just done so.
func (db *DB) createEncryptionState(ctx context.Context, key string) error {
	state := encryptionState{Salt: []byte(rand.Text()), Rounds: keyRounds}
	aead, err := state.cipher(key)
	if err != nil {
		return err
	}
	state.Proof = aead.Seal(nil, nil, nil, []byte(encryptionSetting))
	return db.Write(ctx, func(tx *Tx) error {
		if stored, err := loadEncryptionState(tx); err != nil || stored != nil {
			return err
		}
		return state.save(tx)
	})
}

// sealNextBatch encrypts some rows, and returns the state with that progress. It
// reads the state afresh, since nodes that start together share the work.
func (tx *Tx) sealNextBatch() (*encryptionState, error) {
	state, err := loadEncryptionState(tx)
	if err != nil || state.Columns >= len(sealedColumns) {
		return state, err
	}
	c := sealedColumns[state.Columns]
	type row struct {
		owner string
		plain []byte
	}
	rows, err := All(tx, func(r *row) []any { return []any{&r.owner, &r.plain} },
		fmt.Sprintf(`SELECT %[2]s, %[3]s FROM %[1]s WHERE %[2]s IN
			(SELECT DISTINCT %[2]s FROM %[1]s WHERE %[2]s > $1 ORDER BY %[2]s LIMIT $2) ORDER BY %[2]s`,
			c.table, c.owner, c.name), state.After, sealBatch)
	if err != nil {
		return nil, err
	}
	update := fmt.Sprintf(`UPDATE %[1]s SET %[3]s = $3 WHERE %[2]s = $1 AND %[3]s = $2`, c.table, c.owner, c.name)
	for _, r := range rows {
		if c.isText {
			err = tx.Exec(update, r.owner, string(r.plain), tx.SealText(r.owner, string(r.plain)))
		} else {
			err = tx.Exec(update, r.owner, r.plain, tx.Seal(r.owner, r.plain))
		}
		if err != nil {
			return nil, err
		}
		state.After = r.owner
	}
	if len(rows) == 0 {
		state.Columns++
		state.After = ""
	}
	state.Scrubbed = false
	return state, state.save(tx)
}

func (s encryptionState) cipher(key string) (cipher.AEAD, error) {
	derived, err := pbkdf2.Key(sha256.New, key, s.Salt, s.Rounds, 32)
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(derived)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}

func (s encryptionState) save(tx *Tx) error {
	value, err := json.Marshal(s)
	if err != nil {
		return err
	}
	return tx.SetSetting(encryptionSetting, value)
}
