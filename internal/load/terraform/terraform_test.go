package terraform_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"pulumi-k8s-lsp/internal/markertest"
	"pulumi-k8s-lsp/internal/rules"
)

const release = "resource \"helm_release\" \"a\" {\nchart = \"a\"\nvalues = [yamlencode(%s)]\n}\n"

func TestWhatIsNotReadIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		`resource "aws_s3_bucket" "a" {}`:                  "",
		`resource "kubernetes_namespace" "a" {}`:           "only for its helm_release",
		`resource "helm_release" "a" {`:                    "mistake of syntax",
		fmt.Sprintf(release, strings.Repeat("[", 100_000)): "nests too deeply",
		fmt.Sprintf(release, strings.Repeat("!", 100_000)): "nests too deeply",
		fmt.Sprintf(release, "{}"):                         "--online",
	} {
		got := ""
		for _, unread := range markertest.Lint(t, markertest.DefaultRelease, map[string]string{"main.tf": text}).Unread {
			got += unread.Reason
		}
		if !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestLocalsThatDoubleHitALimit(t *testing.T) {
	text := fmt.Sprintf(release, "local.a40") + "locals {\na0 = 1\n"
	for i := range 40 {
		text += fmt.Sprintf("a%d = { a = local.a%d, b = local.a%[2]d }\n", i+1, i)
	}
	findings := markertest.Lint(t, markertest.DefaultRelease, map[string]string{"main.tf": text + "}\n"}).Findings
	if len(findings) != 1 || findings[0].Rule != rules.LimitExceeded {
		t.Errorf("got %v", findings)
	}
}

func FuzzTerraform(f *testing.F) {
	fixture, err := txtar.ParseFile("../install/testdata/terraform.txtar")
	if err != nil {
		f.Fatal(err)
	}
	texts := map[string]string{}
	for _, file := range fixture.Files {
		if !strings.HasPrefix(file.Name, "@") {
			texts[file.Name] = string(file.Data)
		}
	}
	f.Add(texts["infra/main.tf"], texts["infra/template.yaml"])
	f.Fuzz(func(t *testing.T, main, template string) {
		texts["infra/main.tf"], texts["infra/template.yaml"] = main, template
		for _, failure := range markertest.Lint(t, markertest.DefaultRelease, texts).Failures {
			if strings.Contains(failure.Error(), "internal error") {
				t.Fatal(failure)
			}
		}
	})
}
