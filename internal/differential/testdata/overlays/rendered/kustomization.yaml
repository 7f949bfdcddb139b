namePrefix: my-
helmGlobals:
  chartHome: ../charts
helmCharts:
  - name: note
    releaseName: override
    valuesFile: values.yaml
    additionalValuesFiles: [more.yaml]
    valuesInline: {second: inline, third: inline}
  - name: note
    releaseName: merge
    namespace: other
    valuesFile: values.yaml
    valuesMerge: merge
    valuesInline: {second: inline, third: inline}
  - name: note
    releaseName: replace
    valuesFile: values.yaml
    valuesMerge: replace
    valuesInline: {second: inline}
  - name: note
    valuesMerge: merge
    valuesInline: {second: inline, fifth: inline}
