package server

import (
	"os"
	"path/filepath"
	"sync"

	"go.lsp.dev/uri"

	"pulumi-k8s-lsp/internal/atomicfile"
	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/report"
	"pulumi-k8s-lsp/internal/rules"
)

// rulePages saves the pages that are built into the program in the user's cache folder,
// so that any editor can follow a link to one, offline. The zero value is ready to use.
type rulePages struct {
	mu    sync.Mutex // guards links
	links map[string]uri.URI
}

// link returns the URI of a rule's page, or "" if the page cannot be saved.
func (p *rulePages) link(rule *rules.Rule) uri.URI {
	p.mu.Lock()
	defer p.mu.Unlock()
	link, tried := p.links[rule.ID]
	if tried {
		return link
	}
	// A read-only home is no fault: the rule id then has no link.
	if file, err := saveRulePage(rule); err == nil {
		link = uriOfPath(filepath.ToSlash(file))
	}
	if p.links == nil {
		p.links = map[string]uri.URI{}
	}
	p.links[rule.ID] = link
	return link
}

func saveRulePage(rule *rules.Rule) (file string, err error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	file = filepath.Join(cache, name, "rules", rule.ID+".md")
	page := report.RulePage(rule, engine.Registry().Page(rule.ID))
	if saved, err := os.ReadFile(file); err == nil && string(saved) == page {
		return file, nil
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return "", err
	}
	return file, atomicfile.Write(file, page, nil)
}
