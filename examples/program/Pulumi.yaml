name: worker
runtime: nodejs
