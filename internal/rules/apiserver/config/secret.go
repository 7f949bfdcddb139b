package config

import (
	"cmp"
	"crypto/tls"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

const accountAnnotation = "kubernetes.io/service-account.name"

func checkSecret(p *rules.Pass, object *syntax.Node) {
	s := secret{object.Get("type"), object.Get("stringData"), object.Get("data")}
	checkData(p, object, s.plain, s.encoded)
	switch secretType, _ := s.secretType.Str(); secretType {
	case "kubernetes.io/service-account-token":
		if object.At("metadata", "annotations", accountAnnotation).Empty() {
			p.ReportKey(secretTypeMismatch, cmp.Or(object.Entry("metadata"), s.secretType),
				"a Secret of type %s needs the annotation %s", secretType, accountAnnotation).
				See(s.secretType, "the type is set here")
		}
	case "kubernetes.io/dockercfg":
		s.checkJSON(p, ".dockercfg")
	case "kubernetes.io/dockerconfigjson":
		s.checkJSON(p, ".dockerconfigjson")
	case "kubernetes.io/basic-auth":
		if s.entry("username") == nil && s.entry("password") == nil {
			s.lacks(p, `the key "username" or "password"`)
		}
	case "kubernetes.io/ssh-auth":
		if s.require(p, "ssh-privatekey") {
			if value, ok := s.value("ssh-privatekey"); ok && len(value) == 0 {
				p.ReportKey(secretTypeMismatch, s.entry("ssh-privatekey"),
					"ssh-privatekey must not be empty in a Secret of type %s", secretType)
			}
		}
	case "kubernetes.io/tls":
		if s.require(p, "tls.crt", "tls.key") {
			s.checkKeyPair(p)
		}
	}
}

// secret is a Secret as the server sees it, with stringData laid over data.
type secret struct{ secretType, plain, encoded *syntax.Node }

// entry is nil only if the key is certainly absent. A null value counts as present.
func (s secret) entry(key string) *syntax.Node { return cmp.Or(s.plain.Get(key), s.encoded.Get(key)) }

func (s secret) value(key string) ([]byte, bool) {
	text, ok := s.entry(key).StrOr("")
	if !ok || s.plain.Get(key) != nil {
		return []byte(text), ok
	}
	decoded, err := base64.StdEncoding.DecodeString(text)
	return decoded, err == nil
}

// require reports the keys that are absent, and returns whether there are none.
func (s secret) require(p *rules.Pass, keys ...string) bool {
	var absent []string
	for _, key := range keys {
		if s.entry(key) == nil {
			absent = append(absent, key)
		}
	}
	if len(absent) == 0 {
		return true
	}
	finding := s.lacks(p, `the key "`+strings.Join(absent, `" and the key "`)+`"`)
	for _, entry := range slices.Concat(s.plain.Entries(), s.encoded.Entries()) {
		if meant := rules.Nearest(entry.Key, absent); meant != "" && !slices.Contains(keys, entry.Key) {
			finding.Suggest("Rename "+syntax.Quote(entry.Key)+" to "+meant, entry.Container().Dialect().Rename(entry, meant))
			break
		}
	}
	return false
}

func (s secret) lacks(p *rules.Pass, what string) *rules.Finding {
	return p.ReportKey(secretTypeMismatch, cmp.Or(s.encoded, s.plain, s.secretType), "a Secret of type %s needs %s",
		s.secretType.Text, what).
		See(s.secretType, "the type is set here")
}

func (s secret) checkJSON(p *rules.Pass, key string) {
	if !s.require(p, key) {
		return
	}
	// The decoder's error would quote the value.
	if value, ok := s.value(key); ok && json.Unmarshal(value, &map[string]any{}) != nil {
		p.ReportKey(secretTypeMismatch, s.entry(key), "%s must hold a JSON object, as in Docker's configuration file", key)
	}
}

func (s secret) checkKeyPair(p *rules.Pass) {
	certificate, _ := s.value("tls.crt")
	key, _ := s.value("tls.key")
	// Empty values are placeholders for a controller to fill in.
	if len(certificate) == 0 || len(key) == 0 {
		return
	}
	for _, name := range []string{"tls.crt", "tls.key"} {
		value, _ := s.value(name)
		if block, _ := pem.Decode(value); block == nil {
			p.ReportKey(invalidKeyPair, s.entry(name), "%s holds no PEM block, so nothing can serve TLS with this Secret", name)
			return
		}
	}
	if _, err := tls.X509KeyPair(certificate, key); err != nil {
		p.ReportKey(invalidKeyPair, s.entry("tls.key"),
			"tls.crt and tls.key are not a certificate and its private key, so nothing can serve TLS with this Secret")
	}
}
