package document

// ErrEmpty reports a document with no text.
var ErrEmpty = errEmpty
