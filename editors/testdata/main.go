package main

import (
	corev1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func deploy(ctx *pulumi.Context) {
	corev1.NewService(ctx, "web", &corev1.ServiceArgs{Spec: &corev1.ServiceSpecArgs{
		Type:  pulumi.String("Loadbalancer"),
		Ports: corev1.ServicePortArray{corev1.ServicePortArgs{Port: pulumi.Int(80)}},
	}})
}
