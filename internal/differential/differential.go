// Package differential measures the rules against a real API server: it breaks
// or varies valid objects, asks both for a verdict, and reports where they differ.
//
// It is for tests only. It knows no rule, so that it cannot share their mistakes.
package differential

import (
	"context"
	"fmt"
	"math/rand/v2"
	"regexp"
	"sync"

	"go.yaml.in/yaml/v2"
)

// Opinion is what the linter says of one object.
type Opinion struct {
	Errors, Warnings []string
}

// Comparison pits a linter against a server.
type Comparison struct {
	Server *Server
	// Lint checks one YAML document. It must be safe for concurrent use.
	Lint func(text []byte) Opinion
}

// Outcome is how the two verdicts on an object relate.
type Outcome string

// The outcomes. The last three are disagreements.
const (
	Accepted      Outcome = "accepted"
	Caught        Outcome = "caught"
	Undecided     Outcome = "undecided"
	FalseError    Outcome = "false error"
	Missed        Outcome = "missed"
	MissedWarning Outcome = "missed warning"
)

// Trial is one object with both verdicts.
type Trial struct {
	Mutant
	Verdict Verdict
	Opinion Opinion
}

// Outcome relates the trial's verdicts.
func (t *Trial) Outcome() Outcome {
	refused, flagged := len(t.Verdict.Refusals) > 0, len(t.Opinion.Errors) > 0
	switch {
	case t.Verdict.Undecided:
		return Undecided
	case refused && flagged:
		return Caught
	case refused:
		return Missed
	case flagged:
		return FalseError
	case len(t.Verdict.Warnings) > 0 && len(t.Opinion.Warnings) == 0:
		return MissedWarning
	}
	return Accepted
}

// Complaint returns what only one side said, or "" if they agree.
func (t *Trial) Complaint() string {
	switch t.Outcome() {
	case Missed:
		return t.Verdict.Refusals[0]
	case FalseError:
		return t.Opinion.Errors[0]
	case MissedWarning:
		return t.Verdict.Warnings[0]
	default:
		return ""
	}
}

var particulars = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"(\\.|[^"\\])*"|\[[^\]]*\]|\{.*\}|-?\d+`)
})

// signature is the same for disagreements that probably have one cause.
func (t *Trial) signature() string {
	return string(t.Outcome()) + ": " + particulars().ReplaceAllString(t.Complaint(), "")
}

// Try asks both sides about one object.
func (c *Comparison) Try(ctx context.Context, mutant Mutant) (*Trial, error) {
	verdict, err := c.Server.Judge(ctx, mutant.Kind, mutant.Object)
	if err != nil {
		return nil, err
	}
	text, err := yaml.Marshal(mutant.Object)
	if err != nil {
		return nil, fmt.Errorf("writing a %s as YAML: %w", mutant.Kind.Kind, err)
	}
	return &Trial{mutant, verdict, c.Lint(text)}, nil
}

// inFlight is how many requests are kept under way, to hide the server's latency.
const inFlight = 4

// Run tries count mutants. Each depends only on seed and its own number.
func (c *Comparison) Run(ctx context.Context, mutator *Mutator, seed uint64, count int) (*Report, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	trials := make([]*Trial, count)
	var workers sync.WaitGroup
	for first := range inFlight {
		workers.Go(func() {
			for i := first; i < count && ctx.Err() == nil; i += inFlight {
				trial, err := c.Try(ctx, mutator.Mutate(rand.New(rand.NewPCG(seed, uint64(i)))))
				if err != nil {
					cancel(err)
				}
				trials[i] = trial
			}
		})
	}
	workers.Wait()
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	return summarize(trials), nil
}

// Shrink drops every part of a trial's object that its disagreement does not need.
func (c *Comparison) Shrink(ctx context.Context, trial *Trial) (*Trial, error) {
	signature := trial.signature()
	for next := 0; ; {
		smaller := trial.Mutant
		smaller.Object = clone(trial.Object).(map[string]any)
		parts := written(places(smaller.Object, smaller.Kind.Type()))
		if next >= len(parts) {
			return trial, nil
		}
		parts[next].drop()
		retried, err := c.Try(ctx, smaller)
		if err != nil {
			return nil, err
		}
		if retried.signature() == signature && len(retried.Verdict.Refusals) <= len(trial.Verdict.Refusals) {
			trial = retried
		} else {
			next++
		}
	}
}
