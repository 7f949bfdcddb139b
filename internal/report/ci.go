package report

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/rules"
)

const toolName = "pulumi-k8s-lsp"

// inRepository returns a path as a code host knows it, whichever folder the run started in.
func (o Options) inRepository(path string) (_ string, inside bool) {
	if o.Root == "" {
		return path, false
	}
	return strings.CutPrefix(path, strings.TrimSuffix(o.Root, "/")+"/")
}

// message returns a finding's message, for a format with no other place for its template.
func (l *locator) message(finding *rules.Finding) string {
	if template := l.template(finding.Location); template != "" {
		return finding.Message + " (from " + template + ")"
	}
	return finding.Message
}

// fingerprints returns an id for each finding that is unique in the run, and survives moved lines.
func fingerprints(run *engine.Run, options Options) []string {
	ids, seen := make([]string, len(run.Findings)), map[string]int{}
	for i, finding := range run.Findings {
		path, _ := options.inRepository(finding.Location.Path)
		key := path + "\x00" + run.Fingerprint(finding)
		seen[key]++
		sum := sha256.Sum256(fmt.Appendf(nil, "%s\x00%d", key, seen[key]))
		ids[i] = fmt.Sprintf("%x", sum[:16])
	}
	return ids
}
