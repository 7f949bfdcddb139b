package report

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/rules"
)

const toolName = "pulumi-k8s-lsp"

// inRepository returns a path relative to the repository's root, as code hosts expect, whichever folder the run started in.
func (o Options) inRepository(path string) (_ string, inside bool) {
	if o.Root == "" {
		return path, false
	}
	return strings.CutPrefix(path, strings.TrimSuffix(o.Root, "/")+"/")
}

// message returns a finding's message with the name of its Helm template, for formats that have no field for that.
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
