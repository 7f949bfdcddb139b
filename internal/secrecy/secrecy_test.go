package secrecy

import (
	"strings"
	"testing"
)

func TestRedact(t *testing.T) {
	for text, want := range map[string]string{
		"https://bot:hunter2@example.com/a":          "https://bot:***@example.com/a",
		"postgres://app:p@ss/word@db:5432/x and a@b": "postgres://app:***@db:5432/x and a@b",
		"https://ghp_abc@example.com/a":              "https://***@example.com/a",
		"https://ghp_abc:x-oauth-basic@example.com":  "https://***:x-oauth-basic@example.com",
		"redis://:hunter2@cache":                     "redis://:***@cache",
		"https://example.com/a?access_token=abc&x=1": "https://example.com/a?access_token=***&x=1",
		"ssh://git@example.com/a":                    "ssh://git@example.com/a",
		"oci://example.com:5000/a@v1":                "oci://example.com:5000/a@v1",
		"docker://nginx:1.27@sha256:00":              "docker://nginx:1.27@sha256:00",
	} {
		if got := Redact(text); got != want {
			t.Errorf("Redact(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestInSecretsHidesOnlyTheSecret(t *testing.T) {
	for _, text := range []string{
		"kind: Secret\nmetadata: {name: open}\ndata:\n  open: x # hunter2\n",
		"Kind: secret\n# was hunter2\ndata: {open: hunter2, b: {hunter2}}\n",
		"data:\n  open: |\n    hunter2: hunter2\n  hunter2\nknd: Secret\n---\ndata:\n  a: open\n",
		"resources:\n  s:\n    type: kubernetes:core/v1:Secret\n    data:\n      a: hunter2\n  c:\n    data:\n      a: open\n",
		"items:\n- data:\n    a: open\n- kind: Secret\n  data:\n    a: hunter2\n- data:\n    a: open\n",
		"metadata:\n  name: open\n  stringData:\n    a: hunter2\n",
		"make(\n    string_data={'open': 'hunter2'},\n)\n",
	} {
		shown := []byte(text)
		for _, secret := range InSecrets(text) {
			copy(shown[secret.Start:], strings.Repeat("*", secret.End-secret.Start))
		}
		if got := string(shown); strings.Contains(got, "hunter") || strings.Count(got, "open") != strings.Count(text, "open") {
			t.Errorf("%q is shown as %q", text, got)
		}
	}
}
