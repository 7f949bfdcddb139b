//go:build !linux

package workspace

func isResolved(string) bool { return false }
