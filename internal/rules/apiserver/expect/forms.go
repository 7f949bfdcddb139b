package expect

import (
	"cmp"
	"strings"
)

// The problems here are built from those in problems.go, for names that apimachinery has no validator for.

// maxSignerName is a subdomain, a slash, a subdomain, a dot and a label.
const maxSignerName = 2*MaxSubdomain + MaxLabel + 2

// DriverNameProblem validates a driver's name, in which capitals are allowed.
func DriverNameProblem(text string) string {
	return cmp.Or(DNSSubdomainProblem(strings.ToLower(text)), TooLong(text, MaxLabel))
}

// DomainProblem validates a domain of two DNS labels or more.
func DomainProblem(text string) string {
	if !strings.Contains(text, ".") {
		return "needs a domain with a dot, such as example.com"
	}
	for label := range strings.SplitSeq(text, ".") {
		if wrong := DNSLabelProblem(label); wrong != "" {
			return "has a part that " + wrong
		}
	}
	return TooLong(text, MaxSubdomain)
}

// DomainPathProblem validates a controller's name, of at most limit bytes. The example ends the message.
func DomainPathProblem(text, example string, limit int) string {
	domain, path, _ := strings.Cut(text, "/")
	if path == "" || DNSSubdomainProblem(domain) != "" {
		return "must be a domain and a path, " + example
	}
	return cmp.Or(Alphabet(path, Alphanumeric, "/-._~%!$&'()*+,;=:", "the characters of a URL's path"), TooLong(text, limit))
}

// SignerNameProblem validates the name of a certificate signer.
func SignerNameProblem(text string) string {
	domain, name, _ := strings.Cut(text, "/")
	for part := range strings.SplitSeq(name, ".") {
		if DNSSubdomainProblem(part) != "" {
			return "must be a lowercase domain and name, such as example.com/signer"
		}
	}
	return cmp.Or(DomainProblem(domain), TooLong(text, maxSignerName))
}

// IdentifierProblem validates a name as C and CEL spell them.
func IdentifierProblem(text string) string {
	if text != "" && isDigit(text[0]) {
		return "cannot start with a digit"
	}
	return Alphabet(text, Alphanumeric, "_", `letters, digits and "_"`)
}
