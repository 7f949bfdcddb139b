package access

import (
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/syntax"
)

const (
	minCertificateSeconds    = 600
	minPodCertificateSeconds = 3600
	maxPodCertificateSeconds = 91 * 24 * 3600
)

func checkSigningRequest(p *rules.Pass, object *syntax.Node) {
	expect.Required(p, object, "spec")
	spec := object.Get("spec")
	expect.Required(p, spec, "request", "signerName", "usages")
	expect.NoBlanks(p, spec.Get("usages"))
	expect.Unique(p, "", spec.Get("usages"))
	expect.AtLeast(p, spec.Get("expirationSeconds"), minCertificateSeconds)
	expect.Name(p, spec.Get("signerName"), func(name string) string {
		if name == "kubernetes.io/legacy-unknown" {
			return "is no longer accepted; name a signer such as kubernetes.io/kube-apiserver-client"
		}
		return expect.SignerNameProblem(name)
	})
	request := spec.Get("request")
	if text, ok := request.Str(); ok {
		if decoded, err := base64.StdEncoding.DecodeString(text); err == nil && !isSigningRequest(decoded) {
			p.ReportKey(rules.InvalidValue, request, "request must be the base64 of a signed PEM block of type CERTIFICATE REQUEST")
		}
	}
}

func isSigningRequest(text []byte) bool {
	block, _ := pem.Decode(text)
	if block == nil || block.Type != "CERTIFICATE REQUEST" {
		return false
	}
	request, err := x509.ParseCertificateRequest(block.Bytes)
	return err == nil && request.CheckSignature() == nil
}

func checkTrustBundle(p *rules.Pass, object *syntax.Node) {
	expect.Required(p, object, "spec")
	spec := object.Get("spec")
	expect.Required(p, spec, "trustBundle")
	expect.Name(p, spec.Get("signerName"), expect.SignerNameProblem)
	if signer, ok := spec.Get("signerName").StrOr(""); ok {
		expect.Name(p, object.At("metadata", "name"), func(name string) string {
			if signer == "" {
				return expect.DNSSubdomainProblem(name)
			}
			prefix := strings.ReplaceAll(signer, "/", ":") + ":"
			if own, ok := strings.CutPrefix(name, prefix); !ok || expect.DNSSubdomainProblem(own) != "" {
				return "must be " + syntax.Quote(prefix) + ", for its signer, and then a lowercase DNS name"
			}
			return ""
		})
	}
	if text, ok := spec.Get("trustBundle").Str(); ok {
		if wrong := anchorsProblem([]byte(text)); wrong != "" {
			p.ReportKey(rules.InvalidValue, spec.Get("trustBundle"), "%s %s", p.Spell(spec, "trustBundle"), wrong)
		}
	}
}

func anchorsProblem(text []byte) string {
	seen := map[string]bool{}
	for block, rest := pem.Decode(text); block != nil; block, rest = pem.Decode(rest) {
		certificate, err := x509.ParseCertificate(block.Bytes)
		switch {
		case err != nil || block.Type != "CERTIFICATE" || len(block.Headers) > 0:
			return fmt.Sprintf("has no plain certificate in block %d", len(seen)+1)
		case !certificate.IsCA:
			return fmt.Sprintf("has a certificate that is not a CA's in block %d", len(seen)+1)
		case seen[string(block.Bytes)]:
			return fmt.Sprintf("repeats a certificate in block %d", len(seen)+1)
		}
		seen[string(block.Bytes)] = true
	}
	if len(seen) == 0 {
		return "needs at least one PEM certificate"
	}
	return ""
}

// checkPodRequest leaves out the key and its proof, which only a kubelet can make.
func checkPodRequest(p *rules.Pass, spec *syntax.Node) {
	expect.Required(p, spec, "signerName", "podName", "podUID", "serviceAccountName", "serviceAccountUID", "nodeName", "nodeUID")
	expect.Name(p, spec.Get("signerName"), expect.SignerNameProblem)
	for _, field := range []string{"podName", "serviceAccountName", "nodeName"} {
		expect.DNSSubdomain(p, spec.Get(field))
	}
	expect.Between(p, spec.Get("maxExpirationSeconds"), minPodCertificateSeconds, maxPodCertificateSeconds)
}
