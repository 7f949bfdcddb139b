package differential_test

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"pulumi-k8s-lsp/internal/differential"
	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/testenv"
)

var (
	seedFlag       = flag.Uint64("seed", 1, "the `number` that decides the mutants")
	countFlag      = flag.Int("mutants", 1500, "how many mutants to try")
	releaseFlag    = flag.String("release", "1.34", "the Kubernetes `release`, from 1.29 to 1.34")
	kindsFlag      = flag.String("kinds", "", "mutate only these `kinds`, with commas between")
	showFlag       = flag.Int("show", 10, "how many kinds of disagreement to print")
	shrinkFlag     = flag.Bool("shrink", true, "cut each printed input down to what its disagreement needs")
	kubeconfigFlag = flag.String("kubeconfig", "", "use the running server that this `file` names, instead of starting one")
)

// servers are the builds that conda-forge has of each release.
var servers = map[schema.Release]string{29: "1.29.4", 30: "1.30.3", 31: "1.31.4", 32: "1.32.3", 33: "1.33.4", 34: "1.34.3"}

// minCaught is the share of refusals, in percent, that the rules must foretell.
const minCaught = 99

func TestAgreement(t *testing.T) {
	release, err := schema.ParseRelease(*releaseFlag)
	check(t, err)
	seeds := readSeeds(t, release)
	mutator, err := differential.NewMutator(seeds, strings.FieldsFunc(*kindsFlag, func(r rune) bool { return r == ',' }))
	check(t, err)
	comparison := &differential.Comparison{Server: connect(t, release), Lint: linter(release)}

	// A seed that is refused as it stands would make each of its mutants an easy catch.
	for _, seed := range seeds {
		trial, err := comparison.Try(t.Context(), seed)
		check(t, err)
		if len(trial.Verdict.Refusals) > 0 || trial.Verdict.Undecided {
			t.Errorf("%s: the server does not accept this seed: %q", seed.Origin, trial.Verdict.Refusals)
		}
	}
	holdAgreement(t, comparison, mutator)
}

func holdAgreement(t *testing.T, comparison *differential.Comparison, mutator *differential.Mutator) {
	report, err := comparison.Run(t.Context(), mutator, *seedFlag, *countFlag)
	check(t, err)
	fmt.Printf("Kubernetes %s, seed %d, %d mutants\n%s\n", *releaseFlag, *seedFlag, *countFlag, report)
	for _, disagreement := range report.Disagreements[:min(*showFlag, len(report.Disagreements))] {
		if *shrinkFlag {
			disagreement.Trial, err = comparison.Shrink(t.Context(), disagreement.Trial)
			check(t, err)
		}
		fmt.Println(disagreement)
	}
	if count := report.Total[differential.FalseError]; count > 0 {
		t.Errorf("%d objects that the server accepts got an error", count)
	}
	if caught, refused := report.Total[differential.Caught], report.Total.Refused(); caught*100 < refused*minCaught {
		t.Errorf("caught %d of %d refused objects, which is under %d%%", caught, refused, minCaught)
	}
}

func TestSeedsGetNoError(t *testing.T) {
	for release := schema.Oldest; release <= schema.Newest; release++ {
		lint := linter(release)
		for _, seed := range readSeeds(t, release) {
			if opinion := lint([]byte(seed.JSON())); len(opinion.Errors) > 0 {
				t.Errorf("%s on %s: %q", seed.Origin, release, opinion.Errors)
			}
		}
	}
}

// A rule must be silent when what it needs is unknown.
func TestUnknownValuesGetNoError(t *testing.T) {
	lint := linter(schema.Newest)
	for _, seed := range readSeeds(t, schema.Newest) {
		for _, mutant := range differential.Replacements(seed, "unknown") {
			text := strings.Replace(mutant.JSON(), `"unknown"`, "{{ .Values.x }}", 1)
			if opinion := lint([]byte("# Not JSON.\n" + text)); len(opinion.Errors) > 0 {
				t.Errorf("%s with %s unknown: %q", seed.Origin, mutant.Changes[0], opinion.Errors)
			}
		}
	}
}

func TestMutantsDependOnlyOnTheirSeed(t *testing.T) {
	seeds := readSeeds(t, schema.Newest)
	mutator, err := differential.NewMutator(seeds, nil)
	check(t, err)
	const count = 500
	distinct := map[string]bool{}
	for i := range uint64(count) {
		first, again := mutator.Mutate(rand.New(rand.NewPCG(1, i))), mutator.Mutate(rand.New(rand.NewPCG(1, i)))
		if first.JSON() != again.JSON() {
			t.Fatalf("mutant %d changed between calls:\n%s\n%s", i, first.JSON(), again.JSON())
		}
		distinct[first.JSON()] = true
	}
	if len(distinct) < count*9/10 {
		t.Errorf("only %d of %d mutants differ", len(distinct), count)
	}
	for i, fresh := range readSeeds(t, schema.Newest) {
		if !reflect.DeepEqual(fresh.Object, seeds[i].Object) {
			t.Errorf("mutating changed the seed %s", fresh.Origin)
		}
	}
}

func readSeeds(t *testing.T, release schema.Release) []differential.Mutant {
	t.Helper()
	seeds, err := differential.ReadSeeds(os.DirFS("testdata"), schema.Bundled(release).Kind)
	check(t, err)
	return seeds
}

func connect(t *testing.T, release schema.Release) *differential.Server {
	t.Helper()
	kubeconfig := *kubeconfigFlag
	if kubeconfig == "" {
		if servers[release] == "" {
			t.Fatalf("no API server is known for %s; start one and pass -kubeconfig", release)
		}
		kubeconfig = testenv.APIServer(t, servers[release])
	}
	server, err := differential.Connect(kubeconfig)
	check(t, err)
	return server
}

func linter(release schema.Release) func([]byte) differential.Opinion {
	checker := &engine.Engine{Catalog: schema.Bundled(release)}
	return func(text []byte) (opinion differential.Opinion) {
		known := engine.NewKnowledge(files.FromFS(fstest.MapFS{}), nil)
		result := checker.Read(context.Background(), known, engine.File{Path: "/mutant.yaml", Text: string(text), Named: true}, nil)
		for _, finding := range result.Link(context.Background(), known).Findings {
			said := finding.Rule.ID + " at " + finding.Field + ": " + finding.Message
			switch finding.Severity {
			case rules.Error:
				opinion.Errors = append(opinion.Errors, said)
			case rules.Warning:
				opinion.Warnings = append(opinion.Warnings, said)
			default:
			}
		}
		return opinion
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
