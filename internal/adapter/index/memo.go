package index

// A search asks for the same few rows again and again, as do the searches after it, and an index seldom changes.
// So a connection that only reads remembers what it has decoded, until any other connection has written.

const (
	// maxMemoBytes bounds what one connection remembers. Past it, all is forgotten.
	maxMemoBytes = 256 << 10
	// memoEntryBytes is what an entry takes besides its rows.
	memoEntryBytes = 150
)

type memo struct {
	dataVersion int64
	values      map[memoKey]any
	bytes       int
}

// memoKey is a query, and its argument.
type memoKey struct {
	query string
	arg   any
}

// checkMemo must be the first statement of a read transaction.
func (c *conn) checkMemo() error {
	version, err := value[int64](c, `PRAGMA data_version`)
	if c.memo == nil || c.memo.dataVersion != version {
		c.memo = &memo{dataVersion: version, values: map[memoKey]any{}}
	}
	return err
}

// remember returns what load makes of a query, and its size in bytes. Callers share it, and must not change it.
func remember[T any](c *conn, query string, arg any, load func(query string) (T, int, error)) (T, error) {
	key := memoKey{query: query, arg: arg}
	if c.memo != nil {
		if known, ok := c.memo.values[key]; ok {
			return known.(T), nil
		}
	}
	loaded, bytes, err := load(query)
	if err != nil || c.memo == nil || bytes > maxMemoBytes/8 {
		return loaded, err
	}
	c.memo.bytes += bytes + memoEntryBytes
	if c.memo.bytes > maxMemoBytes {
		clear(c.memo.values)
		c.memo.bytes = bytes + memoEntryBytes
	}
	c.memo.values[key] = loaded
	return loaded, nil
}
