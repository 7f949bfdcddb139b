package report

import (
	"encoding/json"
	"io"

	"sigs.k8s.io/yaml"
)

// WriteObjects prints rendered objects as YAML documents.
func WriteObjects(out io.Writer, objects []any) error {
	for i, object := range objects {
		text, err := yaml.Marshal(object)
		if err != nil {
			return err
		}
		if i > 0 {
			text = append([]byte("---\n"), text...)
		}
		if _, err := out.Write(text); err != nil {
			return err
		}
	}
	return nil
}

// WriteObjectList prints rendered objects as one List in JSON.
func WriteObjectList(out io.Writer, objects []any) error {
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(map[string]any{"apiVersion": "v1", "kind": "List", "items": append([]any{}, objects...)})
}
