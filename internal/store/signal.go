package store

import (
	"slices"
	"sync"
)

// signals tells goroutines that a transaction changed something that they watch.
type signals struct {
	mu       sync.Mutex
	watchers map[string][]chan struct{}
}

// Watch returns a channel that receives after a transaction that signalled topic
// has committed. Signals that come together merge into one. Watch first and
// read afterwards, so that no change falls in between.
func (db *DB) Watch(topic string) (changed <-chan struct{}, stop func()) {
	s := &db.signals
	ch := make(chan struct{}, 1)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.watchers == nil {
		s.watchers = map[string][]chan struct{}{}
	}
	s.watchers[topic] = append(s.watchers[topic], ch)
	return ch, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.watchers[topic] = slices.DeleteFunc(s.watchers[topic], func(c chan struct{}) bool { return c == ch })
		if len(s.watchers[topic]) == 0 {
			delete(s.watchers, topic)
		}
	}
}

// Signal wakes those who watch topic, once the transaction has committed.
func (tx *Tx) Signal(topic string) {
	s := &tx.db.signals
	tx.AfterCommit(func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		for _, ch := range s.watchers[topic] {
			select {
			case ch <- struct{}{}:
			default:
			}
		}
	})
}
