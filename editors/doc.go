// Package editors holds the editors' plugins, and the test that drives Neovim. It has no Go code of its own.
package editors
