first: chart
second: chart
third: chart
fourth: chart
