package rank

// isClose reports whether a list's best passage is about its query at all.
func (l *list) isClose() bool {
	return l.entries[0].alone > -6
}

// isAnswered reports whether a list's best passage probably answers its query.
func (l *list) isAnswered() bool {
	return l.entries[0].alone > 0
}
