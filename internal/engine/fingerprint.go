package engine

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/secrecy"
)

// maxMarked bounds how much of the marked text a fingerprint takes in.
const maxMarked = 200

// Fingerprint identifies a finding within its file by rule, object, field and
// marked text. It holds no position or list index, so it survives edits
// elsewhere, and no masked value, whose hash could be searched for.
// Baselines store it: to change it is to change their version.
func (t *Text) Fingerprint(finding *rules.Finding) string {
	at, marked := finding.Location, ""
	if len(secrecy.Overlapping(t.Masked, at.Start, at.End)) == 0 && at.End <= len(t.Content) {
		marked, _, _ = strings.Cut(t.Content[at.Start:min(at.End, at.Start+maxMarked)], "\n")
	}
	marked = cmp.Or(finding.FormerText, marked)
	sum := sha256.Sum256([]byte(strings.Join([]string{finding.Rule.ID, finding.Object, withoutIndexes(finding.Field), strings.TrimSpace(marked)}, "\x00")))
	return hex.EncodeToString(sum[:12])
}

// Fingerprint returns that of one of the run's findings.
func (r *Run) Fingerprint(finding *rules.Finding) string {
	return r.Texts[finding.Location.Path].Fingerprint(finding)
}

func withoutIndexes(field string) string {
	steps := strings.Split(field, "[")
	for i := 1; i < len(steps); i++ {
		steps[i] = strings.TrimLeft(steps[i], "0123456789")
	}
	return strings.Join(steps, "[")
}
