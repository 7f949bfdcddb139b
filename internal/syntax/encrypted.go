package syntax

import "strings"

// IsEncrypted reports whether text is a YAML or JSON file that SOPS has encrypted.
// Such a file must get no edit: its checksum covers the readable values and their
// order too, so after any change it can no longer be decrypted.
func IsEncrypted(text string) bool {
	if !strings.Contains(text, "ENC[") {
		return false
	}
	return strings.Contains(text, `"sops"`) ||
		strings.Contains(text, "\nsops:") ||
		strings.HasPrefix(strings.TrimPrefix(text, "\ufeff"), "sops:")
}
