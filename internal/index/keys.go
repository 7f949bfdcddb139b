package index

import (
	"encoding/base64"
	"encoding/json"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
)

// Key is a key, with the little that rules need to know of its value.
type Key struct {
	Name string
	// Path is a ConfigMap's value if it is a short path or file URL. A Secret's is never kept.
	Path   string
	At     Place
	Traits Traits
}

// Traits are facts about a value. An unknown value has none.
type Traits uint8

// The traits.
const (
	// Seen marks any value that is known.
	Seen Traits = 1 << iota
	Blank
	NotJSON
	// HostKey marks text that holds an SSH public key.
	HostKey
	// WebURL marks an http or https address, and StorageURL one of the stores that Pulumi keeps state in.
	WebURL
	StorageURL
	// NoDefault marks a Program's configuration that a Stack must supply.
	NoDefault
)

// Has reports whether any of the traits is present.
func (t Traits) Has(traits Traits) bool { return t&traits != 0 }

// Key returns the key with the name, or nil.
func (s *Summary) Key(name string) *Key {
	if i, found := slices.BinarySearchFunc(s.Keys, name, func(k Key, name string) int { return strings.Compare(k.Name, name) }); found {
		return &s.Keys[i]
	}
	return nil
}

// Lacks reports whether the object certainly has no such key.
func (s *Summary) Lacks(key string) bool { return !s.KeysOpen && s.Key(key) == nil }

// TraitsOf returns the traits of a value.
func TraitsOf(value string) Traits {
	traits := Seen
	if value == "" {
		traits |= Blank
	}
	if !isJSON(value) {
		traits |= NotJSON
	}
	if holdsHostKey(value) {
		traits |= HostKey
	}
	switch scheme, _, found := strings.Cut(value[:min(len(value), len("postgres://"))], "://"); {
	case !found:
	case scheme == "http", scheme == "https":
		traits |= WebURL
	case scheme == "s3", scheme == "gs", scheme == "azblob", scheme == "file", scheme == "postgres":
		traits |= StorageURL
	}
	return traits
}

func isJSON(value string) bool {
	value = strings.TrimSpace(value)
	// Most values fail at their first byte, which avoids the copy.
	return value != "" && strings.IndexByte(`{["-0123456789tfn`, value[0]) >= 0 && json.Valid([]byte(value))
}

// holdsHostKey looks for a key type followed by the start that all encoded keys share.
func holdsHostKey(text string) bool {
	for {
		before, after, found := strings.Cut(text, "AAAA")
		if !found {
			return false
		}
		if words := strings.TrimRight(before, " \t\r\n"); len(words) < len(before) {
			keyType := words[strings.LastIndexAny(words, " \t\r\n\"'=")+1:]
			for _, prefix := range [...]string{"ssh-", "ecdsa-sha2-", "sk-ssh-", "sk-ecdsa-", "rsa-sha2-"} {
				if strings.HasPrefix(keyType, prefix) {
					return true
				}
			}
		}
		text = after
	}
}

// maxPath bounds the values that are kept as paths.
const maxPath = 512

// dataKeys summarises a ConfigMap or Secret. A key in plain wins over the same in encoded.
func (b *builder) dataKeys(plain, encoded *syntax.Node) {
	b.Keys = make([]Key, 0, len(plain.Entries())+len(encoded.Entries()))
	for _, entry := range plain.Entries() {
		value, known := entry.StrOr("")
		b.dataKey(entry, value, known)
	}
	for _, entry := range encoded.Entries() {
		value, known := entry.StrOr("")
		decoded, err := base64.StdEncoding.DecodeString(value)
		b.dataKey(entry, string(decoded), known && err == nil && plain.Complete())
	}
	// An object with no keys is a shell that something else fills.
	b.KeysOpen = len(b.Keys) == 0 || !plain.Complete() || !encoded.Complete()
}

func (b *builder) dataKey(entry *syntax.Node, value string, known bool) {
	var traits Traits
	if known {
		traits = TraitsOf(value)
	}
	key := b.key(entry, traits)
	isPath := strings.HasPrefix(value, "/") || strings.HasPrefix(value, "~") || strings.HasPrefix(value, "file://")
	if known && isPath && b.Type == ConfigMap && len(value) <= maxPath && !strings.Contains(value, "\n") {
		key.Path = b.keep(value)
	}
}

// stackKeys summarises the configuration that a Stack sets.
func (b *builder) stackKeys(spec *syntax.Node) {
	b.KeysOpen = !spec.Get("environment").Empty()
	for _, field := range [...]string{"config", "configRef", "secrets", "secretsRef"} {
		b.KeysOpen = b.KeysOpen || !spec.Get(field).Complete()
		for _, entry := range spec.Get(field).Entries() {
			b.key(entry, 0)
		}
	}
}

// programKeys summarises the configuration that a Program declares.
func (b *builder) programKeys(configuration *syntax.Node) {
	b.KeysOpen = !configuration.Complete()
	for _, entry := range configuration.Entries() {
		var traits Traits
		if entry.Present() && entry.Get("default").Absent() {
			traits = NoDefault
		}
		b.key(entry, traits)
	}
}

func (b *builder) key(entry *syntax.Node, traits Traits) *Key {
	b.mark(byte(traits))
	b.Keys = append(b.Keys, Key{Name: b.keep(entry.Key), At: b.place(entry.KeySpan, entry.Key), Traits: traits})
	return &b.Keys[len(b.Keys)-1]
}

// sortKeys readies the keys for binary search, keeping the first of each name.
func (b *builder) sortKeys() {
	if len(b.Keys) < 2 {
		return
	}
	slices.SortStableFunc(b.Keys, func(x, y Key) int { return strings.Compare(x.Name, y.Name) })
	b.Keys = slices.CompactFunc(b.Keys, func(x, y Key) bool { return x.Name == y.Name })
}
