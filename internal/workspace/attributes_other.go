//go:build !linux && !darwin

package workspace

import "os"

// copyAttributes does nothing, since a new file inherits its folder's access rules here.
func copyAttributes(string, *os.File) error { return nil }
