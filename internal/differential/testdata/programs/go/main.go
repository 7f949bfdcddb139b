package main

import (
	"fmt"
	"strconv"

	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes"
	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/apiextensions"
	corev1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1"
	metav1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/meta/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"

	"shop/app"
)

func main() { pulumi.Run(program) }

func program(ctx *pulumi.Context) error {
	space := must(corev1.NewNamespace(ctx, "shop", &corev1.NamespaceArgs{Metadata: metav1.ObjectMetaArgs{Name: pulumi.String(namespace)}}))

	web := app.Args{Name: "web", Port: basePort, Tier: app.Front}
	api := web
	api.Name, api.Port = "api", basePort+1
	api.Limits.Memory = "1Gi"
	api.Debug = config.GetBool(ctx, "debug")
	api.Promote()
	for i, args := range []app.Args{web, api} {
		args.Replicas = i + 1
		if _, err := app.New(ctx, &args, space); err != nil {
			return fmt.Errorf("making %s: %w", args.Name, err)
		}
	}

	var flags pulumi.StringArray
	for i := 0; i < 3; i++ {
		if i == 1 {
			continue
		}
		flags = append(flags, pulumi.Sprintf("--shard=%d", i))
	}
	data := map[string]string{"mode": mode(2), "port": strconv.Itoa(basePort), "missing": sizes["none"], "raw": `a\n`}
	var unset pulumi.StringMap
	must(corev1.NewConfigMap(ctx, "settings", &corev1.ConfigMapArgs{
		Metadata: &metav1.ObjectMetaArgs{Finalizers: flags, Annotations: unset},
		Data:     pulumi.ToStringMap(data),
	}))

	for name, size := range sizes {
		must(corev1.NewSecret(ctx, name, &corev1.SecretArgs{
			Metadata: &metav1.ObjectMetaArgs{Labels: pulumi.StringMap{sizeLabel: pulumi.String(size)}},
			Type:     pulumi.StringPtr(space.ID().ElementType().Name()),
		}))
	}
	_, err := apiextensions.NewCustomResource(ctx, "widget", &apiextensions.CustomResourceArgs{
		ApiVersion: pulumi.String("example.com/v1"),
		Kind:       pulumi.String("Widget"),
		OtherFields: kubernetes.UntypedArgs{"spec": map[string]any{
			"Size": 0x10, "gone": nil, "parts": []map[string]any{{"name": "a"}}, "level": int(high),
		}},
	})
	return err
}
