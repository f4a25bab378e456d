// Package e2e holds the tests that use Krawl as its clients and operators do:
// by its commands, its routes and the events that reach a receiver.
package e2e
