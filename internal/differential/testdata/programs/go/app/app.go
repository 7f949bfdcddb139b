package app

import (
	"errors"

	appsv1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/apps/v1"
	corev1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1"
	metav1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/meta/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

type Tier string

const Front Tier = "front"

type Limits struct{ Memory string }

type Args struct {
	Limits
	Name           string
	Port, Replicas int
	Tier           Tier
	Debug          bool
	Rank           string
}

func (a *Args) Promote() { a.Rank = "first" }

// withDefaults changes only its own copy.
func (a Args) withDefaults() Args {
	if a.Memory == "" {
		a.Memory = "64Mi"
	}
	a.Rank += "!"
	return a
}

type App struct{ pulumi.ResourceState }

func New(ctx *pulumi.Context, given *Args, space *corev1.Namespace, opts ...pulumi.ResourceOption) (*App, error) {
	if given.Name == "" {
		return nil, errors.New("no name")
	}
	app, args := &App{}, given.withDefaults()
	if err := ctx.RegisterComponentResource("shop:index:App", args.Name, app, opts...); err != nil {
		return nil, err
	}
	labels := pulumi.StringMap{"app": pulumi.String(args.Name)}
	env := corev1.EnvVarArray{
		corev1.EnvVarArgs{Name: pulumi.String("GIVEN"), Value: pulumi.String(given.Rank)},
		corev1.EnvVarArgs{Name: pulumi.String("RANK"), Value: pulumi.String(args.Rank)},
	}
	if args.Debug {
		env = append(env, corev1.EnvVarArgs{Name: pulumi.String("DEBUG")})
	}
	_, err := appsv1.NewDeployment(ctx, args.Name, &appsv1.DeploymentArgs{
		Metadata: &metav1.ObjectMetaArgs{Namespace: space.Metadata.Name(), Labels: pulumi.StringMap{"tier": pulumi.String(args.Tier)}},
		Spec: &appsv1.DeploymentSpecArgs{
			Replicas: pulumi.Int(args.Replicas),
			Selector: &metav1.LabelSelectorArgs{MatchLabels: labels},
			Template: &corev1.PodTemplateSpecArgs{
				Metadata: &metav1.ObjectMetaArgs{Labels: labels},
				Spec: &corev1.PodSpecArgs{
					HostIPC: pulumi.Bool(false),
					Containers: corev1.ContainerArray{&corev1.ContainerArgs{
						Name:      pulumi.String(args.Name),
						Image:     pulumi.String(args.Name + ":1"),
						Env:       env,
						Ports:     corev1.ContainerPortArray{corev1.ContainerPortArgs{ContainerPort: pulumi.Int(args.Port)}},
						Resources: &corev1.ResourceRequirementsArgs{Limits: pulumi.StringMap{"memory": pulumi.String(args.Memory)}},
					}},
				},
			},
		},
	}, append(opts, pulumi.Parent(app))...)
	return app, err
}
