package schema_test

import (
	"fmt"
	"log"

	"pulumi-k8s-lsp/schema"
)

func Example() {
	catalog, err := schema.Bundled(33)
	if err != nil {
		log.Fatal(err)
	}
	pod, _ := catalog.Kind("v1", "Pod")
	protocol, _ := pod.Field("spec", "containers", "ports", "protocol")
	fmt.Println(protocol.Type, protocol.Enum, protocol.Default)

	resources, _ := pod.Field("spec", "resources")
	fmt.Println(resources.Type, resources.Introduced, resources.FeatureGate)

	cronJob, _ := catalog.Kind("batch/v1beta1", "CronJob")
	fmt.Println(cronJob.Served, cronJob.Removed, cronJob.Replacement)
	// Output:
	// string [SCTP TCP UDP] "TCP"
	// ResourceRequirements 1.32 PodLevelResources
	// false 1.25 batch/v1
}

func ExampleCatalog_With() {
	catalog, err := schema.Bundled(schema.Newest)
	if err != nil {
		log.Fatal(err)
	}
	catalog, err = catalog.With("widgets.yaml", []byte(`
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [sizes]
              properties:
                sizes: {type: array, items: {type: integer}, description: The sizes on sale.}
`))
	if err != nil {
		log.Fatal(err)
	}
	widget, _ := catalog.Kind("example.com/v1", "Widget")
	spec, _ := widget.Field("spec")
	for _, field := range spec.Fields() {
		fmt.Println(widget.Origin, field.Name, field.Type, field.Required, field.Description)
	}
	// Output: widgets.yaml sizes []integer true The sizes on sale.
}
