package assist

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/ignore"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/settings"
	"pulumi-k8s-lsp/internal/syntax"
)

// Action is an edit that an editor offers beside a finding's own fixes. It is never part of fixing all.
type Action struct {
	Title    string
	Edits    []syntax.Edit
	Findings []*rules.Finding
}

// maxPlaces bounds the work for a selection that holds many findings.
const maxPlaces = 20

// Actions returns the actions for some findings of this file, such as those under the cursor.
func (d Document) Actions(findings []*rules.Finding) (actions []Action) {
	if len(findings) == 0 || syntax.IsEncrypted(d.Text) {
		return nil
	}
	missing := slices.DeleteFunc(slices.Clone(findings), func(finding *rules.Finding) bool {
		return finding.Rule != rules.MissingField || finding.Location.Path != d.Path
	})
	for places := 0; len(missing) > 0 && places < maxPlaces; places++ {
		at := missing[0].Location
		isHere := func(finding *rules.Finding) bool { return finding.Location == at }
		here := slices.DeleteFunc(slices.Clone(missing), func(finding *rules.Finding) bool { return !isHere(finding) })
		if action := d.parse(at.Start).addMissing(here); len(action.Edits) > 0 && action.Edits[0].Path != "" {
			actions = append(actions, action)
		}
		missing = slices.DeleteFunc(missing, isHere)
	}
	return append(actions, d.ignoreActions(findings[:min(len(findings), maxPlaces)])...)
}

// ignoreActions offers an ignore comment for each rule, at its first finding.
func (d Document) ignoreActions(findings []*rules.Finding) (actions []Action) {
	offered := map[*rules.Rule]bool{}
	for _, finding := range findings {
		if offered[finding.Rule] || finding.Location.Path != d.Path || settings.IsFile(d.Path) {
			continue
		}
		offered[finding.Rule] = true
		if edits := ignore.Add(d.Text, d.WrittenIn(), finding); edits != nil {
			actions = append(actions, Action{"Ignore " + finding.Rule.ID + " here", edits, []*rules.Finding{finding}})
		}
	}
	return actions
}

// addMissing adds the fields that findings at one place miss.
func (p *parsed) addMissing(findings []*rules.Finding) Action {
	at := p.at(findings[0].Location.Start)
	if at.object == nil {
		return Action{}
	}
	for mapping := at.node; mapping != nil; mapping = mapping.Parent {
		t, _ := p.typeOf(at.object, mapping)
		var pairs syntax.Pairs
		var names []string
		for _, finding := range findings {
			name, inside := strings.CutPrefix("."+finding.Field, strings.TrimSuffix("."+mapping.PathFrom(at.object.Root), ".")+".")
			if field := t.Field(name); inside && field != nil && mapping.Entry(name) == nil {
				pairs = append(pairs, syntax.Pair{Key: name, Value: blank(field.Type)})
				names = append(names, mapping.Dialect().Spell(mapping, name))
			}
		}
		if len(pairs) > 0 {
			return Action{"Add " + strings.Join(names, ", "), mapping.Dialect().Insert(mapping, pairs), findings}
		}
	}
	return Action{}
}
