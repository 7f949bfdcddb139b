package differential_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pulumi-k8s-lsp/internal/differential"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/testenv"
)

var customFlag = flag.String("custom", "testdata/custom", "a `folder` of custom resources to mutate; those that the server refuses are left out")

// A warning counts as caught, since that is all a pinned schema can give for much of what its own release refuses.
func TestPinnedKindsAgreeWithTheirCRDs(t *testing.T) {
	published := os.Getenv("PUBLISHED_CRDS")
	if published == "" {
		testenv.Lacking(t, "set PUBLISHED_CRDS to a folder that schema/gen/crds -published has written")
	}
	release, err := schema.ParseRelease(*releaseFlag)
	check(t, err)
	seeds, err := differential.ReadSeeds(os.DirFS(*customFlag), schema.Bundled(release).Kind)
	check(t, err)
	lint := linter(release)
	comparison := &differential.Comparison{Server: connect(t, release), Lint: func(text []byte) differential.Opinion {
		opinion := lint(text)
		isDoubted := func(warning string) bool { return strings.Contains(warning, "other releases may differ") }
		if i := slices.IndexFunc(opinion.Warnings, isDoubted); i >= 0 {
			opinion.Errors = append(opinion.Errors, opinion.Warnings[i])
		}
		return opinion
	}}
	defined := map[*schema.Kind]bool{}
	seeds = slices.DeleteFunc(seeds, func(seed differential.Mutant) bool {
		if _, tried := defined[seed.Kind]; !tried && seed.Kind.Pinned {
			defined[seed.Kind] = define(t, comparison.Server, published, seed)
		}
		if !defined[seed.Kind] {
			return true
		}
		verdict, err := comparison.Server.Judge(t.Context(), seed.Kind, seed.Object)
		check(t, err)
		return len(verdict.Refusals) > 0 || verdict.Undecided
	})
	if len(seeds) == 0 {
		t.Fatal("the server accepts no seed")
	}
	mutator, err := differential.NewMutator(seeds, nil)
	check(t, err)
	fmt.Printf("%d seeds of %d kinds\n", len(seeds), len(defined))
	holdAgreement(t, comparison, mutator)
}

// define installs the CRD of a seed and waits until it is served. It reports whether the server takes it.
func define(t *testing.T, server *differential.Server, published string, seed differential.Mutant) bool {
	crd, err := os.ReadFile(filepath.Join(published, seed.Kind.Plural+"."+seed.Kind.Group+".json"))
	check(t, err)
	if err := server.Define(t.Context(), crd); err != nil {
		t.Logf("the server does not take the CRD of %s: %v", seed.Kind.Kind, err)
		return false
	}
	for range 300 {
		verdict, err := server.Judge(t.Context(), seed.Kind, seed.Object)
		if err == nil && !slices.ContainsFunc(verdict.Refusals, func(refusal string) bool {
			return strings.Contains(refusal, "not find") || strings.Contains(refusal, "not found")
		}) {
			return true
		}
		time.Sleep(100 * time.Millisecond)
	}
	t.Fatalf("the server does not serve %s", seed.Kind.Kind)
	return false
}
