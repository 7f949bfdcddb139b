package python

import "testing"

func TestName(t *testing.T) {
	for camel, want := range map[string]string{
		"name": "name", "clusterIP": "cluster_ip", "clusterIPs": "cluster_ips", "podCIDRs": "pod_cidrs", "downwardAPI": "downward_api",
		"targetWWNs": "target_wwns", "nonResourceURLs": "non_resource_urls", "setHostnameAsFQDN": "set_hostname_as_fqdn",
		"targetCPUUtilizationPercentage": "target_cpu_utilization_percentage", "insecureSkipTLSVerify": "insecure_skip_tls_verify",
		"openAPIV3Schema": "open_apiv3_schema", "disableCRDHooks": "disable_crd_hooks", "JSONPath": "json_path",
		"exec": "exec_", "from": "from_", "$ref": "_ref", "x-kubernetes-list-type": "x_kubernetes_list_type",
	} {
		if got := Name(camel); got != want {
			t.Errorf("Name(%q) = %q, want %q", camel, got, want)
		}
	}
}
