//go:build !linux

package workspace

var readFolder = readFolderPortably
