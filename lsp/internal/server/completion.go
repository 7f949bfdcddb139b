package server

import (
	"context"
	"fmt"
	"strings"

	"go.lsp.dev/protocol"

	"pulumi-k8s-lsp/internal/assist"
)

// offer is the latest list of completions, kept so that an item's documentation can be asked for.
type offer struct {
	serial int
	docs   []func() assist.Prose
}

func (s *server) completion(ctx context.Context, params *protocol.CompletionParams) (any, error) {
	v, err := s.begin(ctx, params.TextDocument.URI)
	if err != nil || v.isProgram() {
		return nil, err
	}
	// Typing does not wait for the index; the editor asks again instead.
	list := &protocol.CompletionList{IsIncomplete: !s.session.Indexed(), Items: []protocol.CompletionItem{}}
	offset := v.offset(params.Position)
	if orZero(params.Context.TriggerCharacter) == " " && !opensValue(v.document.Text[:offset]) {
		return list, nil
	}
	if err := s.session.AwaitEdits(ctx); err != nil {
		return nil, err
	}
	completions := v.assist().Complete(offset)
	docs := make([]func() assist.Prose, len(completions))
	for i, completion := range completions {
		docs[i] = completion.Doc
	}
	s.mu.Lock()
	serial := s.offered.serial + 1
	s.offered = offer{serial, docs}
	s.mu.Unlock()

	for i, completion := range completions {
		// Each key that is typed may complete the value, and so change what is on offer.
		list.IsIncomplete = list.IsIncomplete || completion.IsValue()
		item := v.completionItem(completion)
		item.SortText.Set(fmt.Sprintf("%05d", i))
		item.Data = fmt.Appendf(nil, "[%d,%d]", serial, i)
		list.Items = append(list.Items, item)
	}
	return list, nil
}

// opensValue tells the space after a colon from those that indent, which must not open a menu.
func opensValue(before string) bool { return strings.HasSuffix(before, ": ") }

func (v *view) completionItem(completion assist.Completion) protocol.CompletionItem {
	support := v.client.completion
	edit := &protocol.TextEdit{Range: v.rangeOf(completion.Replace), NewText: completion.Plain}
	item := protocol.CompletionItem{Label: completion.Label, TextEdit: edit, Kind: support.kindOf(completion)}
	mode := protocol.InsertTextModeAsIs
	if support.snippets && completion.Snippet != completion.Plain {
		edit.NewText = completion.Snippet
		item.InsertTextFormat, mode = protocol.InsertTextFormatSnippet, protocol.InsertTextModeAdjustIndentation
	}
	item.InsertTextMode = ifAnnounced(support.insertModes, mode, 0)
	if completion.Preselect && support.preselect {
		item.Preselect.Set(true)
	}
	if completion.Detail != "" {
		item.Detail.Set(completion.Detail)
	}
	if completion.Deprecated && support.deprecatedTag {
		item.Tags = []protocol.CompletionItemTag{protocol.CompletionItemTagDeprecated}
	} else if completion.Deprecated && support.deprecatedFlag {
		item.Deprecated.Set(true) //nolint:staticcheck // It is all that this editor knows.
	}
	for _, also := range completion.Also {
		item.AdditionalTextEdits = append(item.AdditionalTextEdits, protocol.TextEdit{Range: v.rangeOf(also.Location), NewText: also.Text})
	}
	if completion.Continue && support.suggestAgain != "" {
		item.Command = protocol.Command{Title: "Suggest", Command: support.suggestAgain}
	}
	return item
}

func (c completionSupport) kindOf(completion assist.Completion) protocol.CompletionItemKind {
	switch completion.Kind {
	case assist.FieldCompletion:
		return protocol.CompletionItemKindProperty
	case assist.ValueCompletion:
		return ifAnnounced(c.kinds, protocol.CompletionItemKindEnumMember, protocol.CompletionItemKindValue)
	case assist.KindCompletion:
		return protocol.CompletionItemKindClass
	case assist.NameCompletion:
		return protocol.CompletionItemKindReference
	case assist.FunctionCompletion:
		return protocol.CompletionItemKindFunction
	case assist.SkeletonCompletion:
		return protocol.CompletionItemKindSnippet
	}
	return protocol.CompletionItemKindText
}

func (s *server) resolveCompletion(ctx context.Context, item *protocol.CompletionItem) (*protocol.CompletionItem, error) {
	yield(ctx)
	s.mu.Lock()
	offered := s.offered
	s.mu.Unlock()
	var data [2]int
	if protocol.Unmarshal(item.Data, &data) == nil && data[0] == offered.serial && 0 <= data[1] && data[1] < len(offered.docs) {
		if doc := offered.docs[data[1]]; doc != nil {
			item.Documentation = markup(doc(), s.client.completion.markup)
		}
	}
	return item, nil
}
