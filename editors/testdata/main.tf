resource "helm_release" "web" {
  name  = "Web"
  chart = "oci://registry.example.com/web"
}
