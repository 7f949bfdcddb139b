first: file
second: file
