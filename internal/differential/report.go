package differential

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Report sums up a run.
type Report struct {
	Total  Tally
	ByKind map[string]Tally
	// Disagreements holds one entry for each likely cause: false errors first, then by frequency.
	Disagreements []*Disagreement
}

// Tally counts trials by outcome.
type Tally map[Outcome]int

// Refused counts the objects that the server refuses on every cluster.
func (t Tally) Refused() int { return t[Caught] + t[Missed] }

// Disagreement is the smallest of Count trials that disagree in the same way.
type Disagreement struct {
	*Trial
	Count int
}

func summarize(trials []*Trial) *Report {
	report := &Report{Total: Tally{}, ByKind: map[string]Tally{}}
	causes := map[string]*Disagreement{}
	for _, trial := range trials {
		if report.ByKind[trial.Kind.Kind] == nil {
			report.ByKind[trial.Kind.Kind] = Tally{}
		}
		report.ByKind[trial.Kind.Kind][trial.Outcome()]++
		report.Total[trial.Outcome()]++
		if trial.Complaint() == "" {
			continue
		}
		cause := causes[trial.signature()]
		if cause == nil {
			cause = &Disagreement{Trial: trial}
			causes[trial.signature()] = cause
			report.Disagreements = append(report.Disagreements, cause)
		}
		if cause.Count++; len(trial.JSON()) < len(cause.JSON()) {
			cause.Trial = trial
		}
	}
	gravity := []Outcome{FalseError, Missed, MissedWarning}
	slices.SortStableFunc(report.Disagreements, func(a, b *Disagreement) int {
		return cmp.Or(slices.Index(gravity, a.Outcome())-slices.Index(gravity, b.Outcome()), b.Count-a.Count)
	})
	return report
}

// String lays out the agreement by kind.
func (r *Report) String() string {
	const layout = "%-34s %8v %8v %9v %6v %16v %10v\n"
	table := fmt.Sprintf(layout, "kind", "refused", "caught", "accepted", "false", "missed warnings", "undecided")
	row := func(name string, t Tally) {
		table += fmt.Sprintf(layout, name, t.Refused(), t[Caught], t[Accepted]+t[MissedWarning]+t[FalseError],
			t[FalseError], t[MissedWarning], t[Undecided])
	}
	for _, kind := range slices.Sorted(maps.Keys(r.ByKind)) {
		row(kind, r.ByKind[kind])
	}
	row("all", r.Total)
	return table
}

// String shows what was said, what was changed, and the object as one line of JSON.
func (d *Disagreement) String() string {
	return fmt.Sprintf("%s (%d): %s\n    from %s: %s\n    %s", d.Outcome(), d.Count, abridge(d.Complaint(), 300),
		d.Origin, strings.Join(d.Changes, "; "), abridge(d.JSON(), 1000))
}

// JSON returns the object on one line.
func (m *Mutant) JSON() string {
	text, _ := json.Marshal(m.Object)
	return string(text)
}

func abridge(text string, limit int) string {
	if len(text) > limit {
		text = strings.ToValidUTF8(text[:limit*2/3]+"…"+text[len(text)-limit/3:], "")
	}
	return strings.ReplaceAll(text, "\n", " ")
}
