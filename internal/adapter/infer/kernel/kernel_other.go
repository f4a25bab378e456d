//go:build !(amd64 || arm64) || purego

package kernel

// accelerated lists the implementations in assembly, of which this build has none.
func accelerated() []*implementation {
	return nil
}
