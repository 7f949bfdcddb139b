package main

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// printer writes each resource as one line of JSON.
type printer struct{}

func (printer) NewResource(args pulumi.MockResourceArgs) (string, resource.PropertyMap, error) {
	line, err := json.Marshal(map[string]any{"type": args.TypeToken, "name": args.Name, "inputs": args.Inputs.Mappable()})
	fmt.Println(string(line))
	return args.Name, args.Inputs, err
}

func (printer) Call(args pulumi.MockCallArgs) (resource.PropertyMap, error) { return args.Args, nil }

func TestUnderMocks(t *testing.T) {
	if err := pulumi.RunErr(program, pulumi.WithMocks("shop", "test", printer{})); err != nil {
		t.Fatal(err)
	}
}
