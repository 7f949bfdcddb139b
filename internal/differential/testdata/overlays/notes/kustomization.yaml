namespace: notes
resources: [../rendered]
