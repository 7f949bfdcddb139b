package pod

import (
	"fmt"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/syntax"
)

// The limits of the C library's resolver.
const (
	maxNameservers = 3
	maxSearches    = 32
	maxSearchBytes = 2048
)

func checkDNSPolicy(p *rules.Pass, spec *syntax.Node) {
	if !spec.Get("dnsPolicy").Equals("None") {
		return
	}
	switch config := spec.Get("dnsConfig"); {
	case config.Absent():
		p.Report(rules.MissingField, spec.Get("dnsPolicy"), "dnsPolicy None needs a dnsConfig with at least one address under nameservers")
	case config.Get("nameservers").Empty():
		p.Missing(config, "nameservers", "dnsConfig needs at least one address under nameservers when dnsPolicy is None")
	}
}

func checkDNSConfig(p *rules.Pass, config *syntax.Node) {
	expect.AtMostItems(p, config.Get("nameservers"), maxNameservers)
	expect.Strings(p, config.Get("nameservers"), expect.IP)
	searches := config.Get("searches")
	expect.AtMostItems(p, searches, maxSearches)
	expect.Strings(p, searches, checkSearch)
	size := -1
	for _, search := range searches.Elements() {
		if domain, ok := search.Str(); ok {
			size += len(domain) + 1
		}
	}
	if size > maxSearchBytes {
		p.ReportKey(rules.OutOfRange, searches, "searches take %d characters with the spaces between them; the limit is %d",
			size, maxSearchBytes)
	}
}

func checkSearch(p *rules.Pass, search *syntax.Node) {
	expect.Valid(p, expect.InvalidName, search, func(text string) string {
		domain := strings.TrimSuffix(text, ".")
		wrong := expect.DNSSubdomainProblem(domain)
		switch {
		case wrong == "" || text != "." && !isUnderscoredDomain(domain):
			return wrong
		case p.Release < relaxedSearchDomains:
			return fmt.Sprintf("is allowed only from Kubernetes %s", relaxedSearchDomains)
		}
		return ""
	})
}

// isUnderscoredDomain lets each label start with an underscore and hold more inside, as _sip._tcp does.
func isUnderscoredDomain(domain string) bool {
	for label := range strings.SplitSeq(domain, ".") {
		if expect.DNSSubdomainProblem(strings.ReplaceAll(strings.TrimPrefix(label, "_"), "_", "-")) != "" {
			return false
		}
	}
	return len(domain) <= expect.MaxSubdomain
}

func checkHostAlias(p *rules.Pass, alias *syntax.Node) {
	expect.Required(p, alias, "ip")
	expect.IP(p, alias.Get("ip"))
	expect.Strings(p, alias.Get("hostnames"), expect.DNSSubdomain)
}
