third: more
