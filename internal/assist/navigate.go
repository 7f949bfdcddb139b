package assist

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
)

// symbol is something with a name, and the places that spell that name.
type symbol struct {
	name              string
	definitions, uses []occurrence
	// fixed says why it cannot be renamed, or is "".
	fixed string
	// obstacle, which may be nil, says what a rename would leave undone, or returns "".
	obstacle func() string
	// problem says what is wrong with a new name, or returns "".
	problem func(name string) string
}

type occurrence struct {
	syntax.Location
	// respell is nil where the name cannot be edited.
	respell func(name string) []syntax.Edit
}

func (d Document) symbolAt(offset int) *symbol {
	if d.IsProgram() {
		return nil
	}
	p := d.parse(offset)
	for _, find := range []func(int) *symbol{p.programNameAt, p.anchorAt, p.chartSymbolAt, p.podNameAt, d.indexedAt} {
		if found := find(offset); found != nil {
			return found
		}
	}
	return nil
}

// Definitions returns where the name under the cursor is defined.
func (d Document) Definitions(offset int) []syntax.Location {
	if linked := d.linkedFrom(offset); len(linked) > 0 {
		return locations(linked)
	}
	if found := d.symbolAt(offset); found != nil {
		return locations(found.definitions)
	}
	return nil
}

// References returns where the name under the cursor is used, without its Definitions.
func (d Document) References(offset int) []syntax.Location {
	uses := d.linkedTo(offset)
	if found := d.symbolAt(offset); found != nil {
		uses = append(uses, found.uses...)
	}
	return locations(uses)
}

func locations(occurrences []occurrence) (all []syntax.Location) {
	for _, at := range occurrences {
		if at.Path != "" {
			all = append(all, at.Location)
		}
	}
	slices.SortFunc(all, compareLocations)
	return slices.Compact(all)
}

func compareLocations(a, b syntax.Location) int {
	return cmp.Or(strings.Compare(a.Path, b.Path), a.Start-b.Start)
}

// PrepareRename returns the name under the cursor and its place, or says why it cannot be renamed.
func (d Document) PrepareRename(offset int) (name string, at syntax.Location, err error) {
	found, err := d.renamable(offset)
	if err != nil {
		return "", at, err
	}
	for _, candidate := range slices.Concat(found.definitions, found.uses) {
		if d.covers(candidate.Location, offset) {
			return found.name, candidate.Location, nil
		}
	}
	return "", at, errNoName
}

var errNoName = errors.New("only the name of an object, key, volume, port or anchor can be renamed")

func (d Document) renamable(offset int) (*symbol, error) {
	switch found := d.symbolAt(offset); {
	case found == nil:
		return nil, errNoName
	case found.fixed != "":
		return nil, errors.New(found.fixed)
	case len(found.definitions) == 0:
		return nil, fmt.Errorf("%s is not defined in this workspace", syntax.Quote(found.name))
	default:
		return found, nil
	}
}

// Rename returns the edits that rename what is under the cursor, in every file. It makes all of them or none.
func (d Document) Rename(offset int, name string) ([]syntax.Edit, error) {
	found, err := d.renamable(offset)
	if err != nil {
		return nil, err
	}
	if problem := found.problem(name); problem != "" {
		return nil, fmt.Errorf("cannot rename to %s: %s", syntax.Quote(name), problem)
	}
	if found.obstacle != nil {
		if obstacle := found.obstacle(); obstacle != "" {
			return nil, fmt.Errorf("cannot rename %s: %s", syntax.Quote(found.name), obstacle)
		}
	}
	var edits []syntax.Edit
	for _, at := range slices.Concat(found.definitions, found.uses) {
		var made []syntax.Edit
		if at.respell != nil {
			made = at.respell(name)
		}
		if len(made) == 0 || made[0].Path == "" {
			return nil, fmt.Errorf("cannot rename %s: a mention in %s is implied or computed",
				syntax.Quote(found.name), cmp.Or(at.Path, "another object"))
		}
		edits = append(edits, made...)
	}
	slices.SortFunc(edits, func(a, b syntax.Edit) int { return compareLocations(a.Location, b.Location) })
	return slices.CompactFunc(edits, func(a, b syntax.Edit) bool { return a.Location == b.Location }), nil
}

// firstProblem adapts one of apimachinery's validators.
func firstProblem(validate func(string) []string) func(string) string {
	return func(name string) string {
		if problems := validate(name); len(problems) > 0 {
			problem, _, _ := strings.Cut(problems[0], " (e.g.")
			return problem
		}
		return ""
	}
}
