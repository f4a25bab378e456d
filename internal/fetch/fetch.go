// Package fetch reads pages politely and within bounds.
package fetch
